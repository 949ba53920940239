// Meshes and images from arrays, which Python has checked and given the types that are read here.
#include <algorithm>
#include <array>

#include "assets/mesh_builder.hpp"
#include "image/srgb.hpp"
#include "module.hpp"
#include "scene/scene_memory.hpp"

namespace tessera::python {
namespace {

/// From sRGB with alpha, as bytes or as doubles.
std::vector<glm::vec4> linear_colors(const ArrayView& colors) {
  std::vector<glm::vec4> linear;
  linear.reserve(colors.extent(0));
  if (colors.item_bytes() == 1) {
    for (const Rgba8 color : colors.as<Rgba8>()) {
      linear.emplace_back(kLinearFromSrgb8[color.r], kLinearFromSrgb8[color.g], kLinearFromSrgb8[color.b],
                          static_cast<float>(color.a) / 255);
    }
  } else {
    for (const glm::dvec4& color : colors.as<glm::dvec4>())
      linear.emplace_back(srgb(color.r, color.g, color.b), color.a);
  }
  return linear;
}

ArrayAsset mesh_of_arrays(py::handle positions, py::handle indices, py::handle normals, py::handle uvs,
                          py::handle colors, size_t corners, size_t shading) {
  constexpr std::array kByCorners{Topology::points, Topology::lines, Topology::triangles};
  constexpr std::array kShadings{Shading::automatic, Shading::smooth, Shading::flat};
  // The copies are made with the GIL, so no other thread changes an index after it has been checked.
  MeshData data{.positions = ArrayView(positions).copied<glm::dvec3>(),
                .indices = ArrayView(indices).copied<uint32_t>(),
                .normals = {ArrayView(normals).copied<glm::vec3>()},
                .uvs = {ArrayView(uvs).copied<glm::vec2>()},
                .colors = {linear_colors(ArrayView(colors))}};
  if (corners != 3) data.sections = {{kByCorners.at(corners - 1), static_cast<uint32_t>(data.indices.size())}};
  ThreadPool& threads = *asset_cache().threads();
  ArrayAsset asset;
  without_gil([&] { asset.mesh = make_mesh(std::move(data), {.shading = kShadings.at(shading)}, threads); });
  return asset;
}

ArrayAsset image_of_array(py::handle array) {
  const ArrayView pixels(array);
  const size_t height = pixels.extent(0), width = pixels.extent(1);
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error("an image's sides must be from 1 to " + std::to_string(kMaxImageSide) + ", and this one is " +
                std::to_string(width) + "x" + std::to_string(height));
  }
  const SampleGrid grid =
      SampleGrid::allocate(static_cast<int>(width), static_cast<int>(height), static_cast<int>(pixels.extent(2)),
                           static_cast<SampleType>(pixels.item_bytes()));
  std::ranges::copy(pixels.as<uint8_t>().first(grid.stride * height), grid.samples);
  return {.image = grid};
}

}  // namespace

void bind_arrays(py::module_& module) {
  py::class_<ArrayAsset>(module, "Asset").def_static("mesh", &mesh_of_arrays).def_static("image", &image_of_array);
}

}  // namespace tessera::python
