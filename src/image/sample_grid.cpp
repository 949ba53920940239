#include "image/sample_grid.hpp"

#include <cassert>

#include "base/memory.hpp"

namespace tessera {

SampleGrid SampleGrid::allocate(int width, int height, int channels, SampleType type) {
  SampleGrid grid{.width = width, .height = height, .channels = channels, .type = type};
  grid.stride = width * grid.pixel_bytes();
  grid.owner = std::shared_ptr<void>(allocate_buffer(grid.stride * height), release_buffer);
  grid.samples = static_cast<uint8_t*>(grid.owner.get());
  return grid;
}

SampleGrid SampleGrid::view_of(const Image& image) {
  return {.width = image.width(),
          .height = image.height(),
          .samples = reinterpret_cast<uint8_t*>(const_cast<Rgba8*>(image.pixels().data())),
          .stride = image.width() * sizeof(Rgba8)};
}

SampleGrid SampleGrid::cropped(const Rect& rect) const {
  assert(rect.x >= 0 && rect.y >= 0 && rect.x + rect.width <= width && rect.y + rect.height <= height);
  SampleGrid part = *this;
  part.width = rect.width;
  part.height = rect.height;
  part.samples = row(rect.y) + rect.x * pixel_bytes();
  return part;
}

}  // namespace tessera
