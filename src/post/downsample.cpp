#include "post/downsample.hpp"

#include <algorithm>
#include <vector>

namespace tessera {

void downsample(const LinearImage& large, int factor, const Rect& rows, bool opaque, PassRunner& runner,
                Image& picture) {
  constexpr size_t kRowsPerTask = 16;
  const auto count = static_cast<float>(factor * factor);
  runner.threads().for_ranges(rows.height, kRowsPerTask, [&](size_t begin, size_t end) {
    std::vector<glm::vec4> mean(picture.width());
    for (int y = rows.y + static_cast<int>(begin); y < rows.y + static_cast<int>(end); ++y) {
      std::ranges::fill(mean, glm::vec4(0));
      for (int row = 0; row < factor; ++row) {
        const glm::vec4* finer = large.row(y * factor + row).data();
        for (glm::vec4& sum : mean) {
          for (int column = 0; column < factor; ++column) sum += *finer++;
        }
      }
      for (glm::vec4& sum : mean) sum /= count;
      runner.kernels().encode_row(mean, opaque, &picture.at(0, y));
    }
  });
}

}  // namespace tessera
