#include "tessera/compare.hpp"

#include "golden/image_files.hpp"

namespace tessera {

Comparison compare_images(const Image& actual, const Image& expected, const Tolerances& tolerances) {
  ThreadPool threads(1);
  return find_difference(ComparedPicture(actual), ComparedPicture(expected), tolerances, Ssim::wanted, threads)
      .comparison;
}

Comparison compare_image_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
                               const Tolerances& tolerances) {
  ThreadPool threads(1);
  const PicturesToCompare pictures = read_pictures(actual, expected, threads);
  return find_difference(pictures.actual, pictures.expected, tolerances, Ssim::wanted, threads).comparison;
}

}  // namespace tessera
