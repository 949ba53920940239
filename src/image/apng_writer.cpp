// APNG, as the third edition of the PNG specification has it. Each frame covers the canvas and replaces it.
#include <cassert>
#include <cmath>
#include <string>

#include "base/files.hpp"
#include "image/film_writer.hpp"
#include "image/png_chunks.hpp"

namespace tessera {
namespace {

/// A frame's length in seconds, as a 16-bit numerator and then a 16-bit denominator: the last convergent of its
/// continued fraction that fits. So 30000/1001 frames a second are kept exactly.
uint32_t apng_delay(double fps) {
  constexpr double kMost = 65535;
  double numerator = 1, denominator = 0, earlier_numerator = 0, earlier_denominator = 1;
  for (double rest = 1 / fps;; rest = 1 / rest) {
    const double whole = std::floor(rest);
    const double next_numerator = whole * numerator + earlier_numerator;
    const double next_denominator = whole * denominator + earlier_denominator;
    if (next_numerator > kMost || next_denominator > kMost) break;
    earlier_numerator = numerator;
    earlier_denominator = denominator;
    numerator = next_numerator;
    denominator = next_denominator;
    rest -= whole;
    if (rest == 0) break;
  }
  return static_cast<uint32_t>(numerator) << 16 | static_cast<uint32_t>(denominator);
}

class ApngWriter final : public FilmWriter {
 public:
  ApngWriter(const std::filesystem::path& file, double fps) : file_(file), delay_(apng_delay(fps)) {}

  void add(std::string_view still) override {
    still.remove_prefix(kPngSignature.size());
    const std::string_view header = take_png_chunk(still)->data;
    std::string bytes;
    if (frames_ == 0) {
      header_ = header;
      bytes = opening();
    }
    assert(header == header_);
    append_png_chunk(bytes, {"fcTL", frame_control()});

    // The first frame is also the still picture that other readers show.
    std::string pixels;
    if (frames_ > 0) append_big_endian(pixels, sequence_++);
    while (const std::optional<PngChunk> chunk = take_png_chunk(still)) {
      if (chunk->type == "IDAT") pixels += chunk->data;
    }
    append_png_chunk(bytes, {frames_++ == 0 ? "IDAT" : "fdAT", pixels});
    file_.append(bytes);
  }

  void finish() override {
    assert(frames_ > 0);
    std::string end;
    append_png_chunk(end, {"IEND", ""});
    file_.append(end);
    file_.replace(0, opening());
    file_.finish();
  }

 private:
  std::string opening() const {
    constexpr uint32_t kPlayForEver = 0;
    std::string bytes(kPngSignature), control;
    append_big_endian(control, frames_);
    append_big_endian(control, kPlayForEver);
    append_png_chunk(bytes, {"IHDR", header_});
    append_png_chunk(bytes, {"acTL", control});
    return bytes;
  }

  std::string frame_control() {
    constexpr size_t kSizeBytes = 8, kOffsetBytes = 8, kDisposeAndBlendBytes = 2;
    std::string control;
    append_big_endian(control, sequence_++);
    control.append(header_, 0, kSizeBytes).append(kOffsetBytes, '\0');
    append_big_endian(control, delay_);
    return control.append(kDisposeAndBlendBytes, '\0');
  }

  GrowingFile file_;
  uint32_t delay_, frames_ = 0, sequence_ = 0;
  std::string header_;
};

}  // namespace

std::unique_ptr<FilmWriter> make_apng_writer(const std::filesystem::path& file, double fps) {
  assert(fps >= kLeastFps && fps <= kMostFps);
  return std::make_unique<ApngWriter>(file, fps);
}

}  // namespace tessera
