// Animated WebP, as RFC 9649 has it. libwebp's own muxer keeps every frame in memory until the last has come.
#include <webp/decode.h>

#include <cassert>
#include <cmath>
#include <string>

#include "base/files.hpp"
#include "image/film_writer.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

std::string riff_number(uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

class WebpFilmWriter final : public FilmWriter {
 public:
  WebpFilmWriter(const std::filesystem::path& file, double fps) : name_(file.string()), file_(file), fps_(fps) {}

  void add(std::string_view still) override {
    WebPBitstreamFeatures features{};
    WebPGetFeatures(reinterpret_cast<const uint8_t*>(still.data()), still.size(), &features);
    const std::string size = riff_number(features.width - 1, 3) + riff_number(features.height - 1, 3);
    has_alpha_ |= features.has_alpha != 0;
    if (frames_ == 0) {
      size_ = size;
      file_.append(opening());
    }
    assert(size == size_);

    constexpr size_t kRiffHeaderBytes = 12, kExtendedHeaderBytes = 18;
    still.remove_prefix(kRiffHeaderBytes);
    if (still.starts_with("VP8X")) still.remove_prefix(kExtendedHeaderBytes);
    constexpr char kReplacesCanvas = 2;
    // Frames last whole milliseconds, so their starts are rounded, and no error builds up.
    const uint64_t duration = start_ms(frames_ + 1) - start_ms(frames_);
    const std::string control = riff_number(0, 6) + size + riff_number(duration, 3) + kReplacesCanvas;
    file_.append("ANMF" + riff_number(control.size() + still.size(), 4) + control + std::string(still));
    ++frames_;
    if (file_.size() >= UINT32_MAX) throw Error({.file = name_}, "a WebP file cannot hold more than 4 GiB");
  }

  void finish() override {
    assert(frames_ > 0);
    file_.replace(0, opening());
    file_.finish();
  }

 private:
  uint64_t start_ms(uint64_t frame) const { return std::llround(1000 * static_cast<double>(frame) / fps_); }

  /// A clear background, and no end to the loop.
  std::string opening() const {
    constexpr uint32_t kAnimated = 0x02, kHasAlpha = 0x10;
    return "RIFF" + riff_number(file_.size() - 8, 4) + "WEBPVP8X" + riff_number(10, 4) +
           riff_number(kAnimated | (has_alpha_ ? kHasAlpha : 0), 4) + size_ + "ANIM" + riff_number(6, 4) +
           riff_number(0, 6);
  }

  std::string name_;
  GrowingFile file_;
  double fps_;
  uint64_t frames_ = 0;
  std::string size_;
  bool has_alpha_ = false;
};

}  // namespace

std::unique_ptr<FilmWriter> make_webp_film_writer(const std::filesystem::path& file, double fps) {
  assert(fps >= kLeastFps && fps <= kMostFps);
  return std::make_unique<WebpFilmWriter>(file, fps);
}

}  // namespace tessera
