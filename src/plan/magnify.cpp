#include "plan/magnify.hpp"

#include <algorithm>

namespace tessera {
namespace {

void magnify(Lens& lens, int factor) {
  for (double* pixels : {&lens.fx, &lens.fy, &lens.cx, &lens.cy}) *pixels *= factor;
}

}  // namespace

void magnify(Pass& pass, std::span<Draw> draws, int factor) {
  assert(draws.data() == pass.draws.data() && !pass.scissor);
  pass.width *= factor;
  pass.height *= factor;
  for (Layer& layer : pass.layers) {
    magnify(layer.lens, factor);
    layer.lighting.magnification *= static_cast<float>(factor);
    if (layer.sky) magnify(layer.sky->lens, factor);
    if (std::optional<Rect>& area = layer.scissor)
      area = {area->x * factor, area->y * factor, area->width * factor, area->height * factor};
  }
  for (Draw& draw : draws) {
    for (float* width : {&draw.geometry.line_width, &draw.geometry.point_size})
      *width = std::min(*width * static_cast<float>(factor), kMaxStrokeSize);
  }
}

}  // namespace tessera
