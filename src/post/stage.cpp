#include "post/stage.hpp"

#include <utility>

namespace tessera {

void run_stages(std::span<const PostStage* const> stages, LinearImage& picture, ThreadPool& threads) {
  constexpr size_t kRowsPerTask = 16;
  LinearImage next(picture.width(), picture.height());
  for (const PostStage* stage : stages) {
    threads.for_ranges(picture.height(), kRowsPerTask, [&](size_t begin, size_t end) {
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        stage->run({picture, y, stage->border()}, next.row(y));
      }
    });
    std::swap(picture, next);
  }
}

}  // namespace tessera
