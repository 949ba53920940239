#include "golden/image_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "base/files.hpp"
#include "base/folders.hpp"

namespace tessera {
namespace {

constexpr auto kFirstImageExtensions = std::to_array<std::string_view>(
    {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".psd", ".hdr", ".pic", ".ppm", ".pgm", ".pnm"});
// Release 1.0 passes over these, and two folders that it finds equal must stay so.
constexpr auto kLaterImageExtensions = std::to_array<std::string_view>({".webp", ".tif", ".tiff", ".dds", ".pbm"});

std::vector<ImageInFolders> pair_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                       std::span<const std::string_view> extensions) {
  std::map<std::string, ImageInFolders> by_name;
  const auto add = [&](const std::filesystem::path& folder, bool ImageInFolders::*present) {
    for (const std::string& name : files_below(folder)) {
      const std::string extension = extension_of(name);
      if (std::ranges::find(extensions, extension) == extensions.end()) continue;
      by_name.try_emplace(name, ImageInFolders{name}).first->second.*present = true;
    }
  };
  add(actual, &ImageInFolders::in_actual);
  add(expected, &ImageInFolders::in_expected);

  std::vector<ImageInFolders> images;
  images.reserve(by_name.size());
  for (auto& [name, image] : by_name) images.push_back(std::move(image));
  return images;
}

ComparedPicture read_picture(const std::filesystem::path& file) {
  if (file == "-") return ComparedPicture(decode_long_image(read_standard_input(), "<stdin>"));
  std::error_code ignored;
  if (is_regular_file(file, ignored)) return ComparedPicture(decode_long_image(FileBytes(file).view(), file));
  return ComparedPicture(decode_long_image(read_file(file, Pipes::accept), file));
}

}  // namespace

PicturesToCompare read_pictures(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                ThreadPool& threads) {
  PicturesToCompare pictures;
  threads.for_each(2, [&](size_t index, int) {
    (index == 0 ? pictures.actual : pictures.expected) = read_picture(index == 0 ? actual : expected);
  });
  return pictures;
}

std::vector<ImageInFolders> pair_images(const std::filesystem::path& actual, const std::filesystem::path& expected) {
  std::vector<ImageInFolders> images = pair_files(actual, expected, kFirstImageExtensions);
  return images.empty() ? pair_files(actual, expected, kLaterImageExtensions) : std::move(images);
}

}  // namespace tessera
