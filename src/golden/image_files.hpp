// Comparing image files, and folders of them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "golden/difference.hpp"

namespace tessera {

struct PicturesToCompare {
  ComparedPicture actual, expected;
};

/// Reads the two side by side. Either may be a pipe, or "-" for standard input. Throws Error.
PicturesToCompare read_pictures(const std::filesystem::path& actual, const std::filesystem::path& expected,
                                ThreadPool& threads);

/// An image's path below two folders, of which at least one has it.
struct ImageInFolders {
  std::string name;
  bool in_actual = false, in_expected = false;
};

/// The files with an image's extension below either folder, in byte order. Throws Error if one can't be listed.
std::vector<ImageInFolders> pair_images(const std::filesystem::path& actual, const std::filesystem::path& expected);

}  // namespace tessera
