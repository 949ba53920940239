#include "batch/memory_budget.hpp"

#include <algorithm>
#include <cassert>

#include "assets/mesh.hpp"
#include "base/os.hpp"
#include "model/clips.hpp"

namespace tessera {
namespace {

size_t geometry_bytes(const std::vector<Object>& objects) {
  // A part becomes a draw. Its primitives are only referred to, sixteen at a time, from the bins of a few tiles.
  constexpr size_t kBytesPerPart = 512, kBytesPerPrimitive = 2, kBytesPerPosedPrimitive = 64;
  size_t bytes = 0;
  for (const Object& object : objects) {
    if (!object.visible) continue;
    bytes += geometry_bytes(object.children);
    if (!object.mesh) continue;
    const size_t each = asks_for_clip(object) ? kBytesPerPosedPrimitive : kBytesPerPrimitive;
    for (const MeshPart& part : object.mesh->parts) bytes += kBytesPerPart + each * part.primitive_count;
  }
  return bytes;
}

size_t shadow_texels(const Light& light) {
  if (!light.shadows) return 0;
  const size_t side = light.shadows->size, faces = light.type == LightType::point ? 6 : 1;
  return faces * side * side;
}

}  // namespace

size_t default_memory_budget(int threads) {
  assert(threads > 0);
  // A full HD picture for each thread. Larger ones have enough tiles to keep several threads busy.
  constexpr size_t kForEachThread = size_t{32} << 20, kLeast = size_t{256} << 20;
  return std::min<uint64_t>(std::max(kLeast, kForEachThread * threads), os::usable_memory() / 4);
}

size_t bytes_to_draw(const Scene& scene, size_t bytes_per_pixel) {
  size_t bytes = bytes_per_pixel * scene.image.width * scene.image.height + geometry_bytes(scene.objects);
  for (const Screen& screen : scene.screens) bytes += geometry_bytes(screen.objects);
  if (scene.lights) {
    for (const Light& light : *scene.lights) bytes += sizeof(float) * shadow_texels(light);
  }
  return bytes;
}

}  // namespace tessera
