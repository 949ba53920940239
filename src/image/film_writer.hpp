// Looping animations, written a frame at a time. Frames come as still files, so they can be encoded side by side.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace tessera {

/// Within these rates, both formats can state how long a frame lasts.
inline constexpr double kLeastFps = 0.001, kMostFps = 1000;

/// Unless it is finished, the file stays as it was. Its functions throw Error.
class FilmWriter {
 public:
  virtual ~FilmWriter() = default;

  /// Every frame has the size of the first.
  virtual void add(std::string_view still) = 0;
  /// There must be a frame.
  virtual void finish() = 0;
};

/// It takes what `encode_png` gives with `keeps_alpha`.
std::unique_ptr<FilmWriter> make_apng_writer(const std::filesystem::path& file, double fps);
/// It takes what `encode_webp` gives.
std::unique_ptr<FilmWriter> make_webp_film_writer(const std::filesystem::path& file, double fps);

}  // namespace tessera
