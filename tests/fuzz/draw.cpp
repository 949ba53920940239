#include "fuzz/draw.hpp"

#include <algorithm>
#include <stdexcept>
#include <type_traits>

#include "assets/mesh.hpp"
#include "model/walk.hpp"
#include "tessera/query.hpp"

namespace tessera::fuzz {
namespace {

// More than one block of pixels each way, and a part of another.
constexpr int kWidth = 19, kHeight = 11;
constexpr size_t kMostLights = 4;
constexpr size_t kMostPrimitives = 20'000;

/// Hides the meshes past the budget, and returns the primitives of all.
size_t shrink(Scene& scene) {
  scene.image.width = std::min(scene.image.width, kWidth);
  scene.image.height = std::min(scene.image.height, kHeight);
  if (scene.lights) {
    scene.lights->resize(std::min(scene.lights->size(), kMostLights));
    for (Light& light : *scene.lights) {
      if (light.shadows) light.shadows->size = kMinShadowSize + light.shadows->size % kMinShadowSize;
    }
  }
  size_t primitives = 0;
  walk_scene(scene, [&]<typename Item>(Item& item) {
    if constexpr (std::is_same_v<Item, Object>) {
      if (!item.mesh) return;
      for (const MeshPart& part : item.mesh->parts) primitives += part.primitive_count;
      if (primitives > kMostPrimitives) item.visible = false;
    }
  });
  return primitives;
}

void inspect(Renderer& renderer, const Scene& scene, const Image& picture) {
  Inspector inspector(renderer, scene);
  const glm::ivec2 middle(picture.width() / 2, picture.height() / 2);
  const Hit hit = inspector.pick(middle).value_or(Hit{});
  if (hit.id != inspector.ids().ids.at(middle.x, middle.y) ||
      hit.triangle != inspector.triangles().at(middle.x, middle.y)) {
    throw std::logic_error("a pick disagrees with the buffers");
  }
  if (inspector.explain(middle).color != picture.at(middle.x, middle.y)) {
    throw std::logic_error("an explanation disagrees with the picture");
  }
  inspector.pick_all(middle);
  inspector.nodes();
  inspector.depth();
  inspector.normals();
}

}  // namespace

Reading draw(Scene scene) {
  static Renderer renderer({.threads = make_thread_pool(1)});
  const size_t primitives = shrink(scene);
  Image picture;
  try {
    picture = renderer.render(scene);
  } catch (const Error&) {
    return std::nullopt;
  }
  // What can be drawn can be inspected, so from here on an Error is a finding.
  inspect(renderer, scene, picture);
  return digest_of<Rgba8>(picture.pixels()) + primitives;
}

}  // namespace tessera::fuzz
