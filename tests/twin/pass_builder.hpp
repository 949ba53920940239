// Passes made by hand, in view space, and what the pipeline makes of them.
#pragma once

#include <functional>
#include <glm/mat4x4.hpp>
#include <memory>
#include <vector>

#include "render/pass_runner.hpp"

namespace tessera::twin {

/// Orthographic, with a pixel for a unit and the origin at the picture's top left corner.
inline constexpr Lens kPixelLens{.perspective = false};

/// Perspective, centred, with a focal length in pixels.
Lens pinhole(int width, int height, double focal_length);

Material unlit(const Color& color = Color(1));

/// Moves by `position` after turning by `degrees` about X, Y and Z, after scaling.
glm::dmat4 placement(const glm::dvec3& position, const glm::dvec3& degrees = glm::dvec3(0),
                     const glm::dvec3& scale = glm::dvec3(1));

/// Consecutive corners make the primitives.
MeshData primitives(std::vector<glm::dvec3> corners, Topology topology = Topology::triangles);

/// Faces the camera of kPixelLens, upright, with uv 0..1.
MeshData rectangle(double x, double y, double width, double height, double depth = 1);

Image paint(int width, int height, const std::function<Rgba8(int x, int y)>& color_at);

/// Keeps alive what its pass points to.
class PassBuilder {
 public:
  /// One empty layer, on black.
  PassBuilder(int width, int height, const Lens& lens = kPixelLens);
  PassBuilder(PassBuilder&&) = default;

  Layer& layer() { return pass.layers.back(); }
  void add_layer(const Lens& lens);
  /// After the draws so far.
  void add_sky(std::shared_ptr<const SkyImage> image, const Lens& lens);
  void add_fog(const Fog& fog);
  /// Draws the mesh's first part with no culling. The result lasts until the next draw is added.
  Draw& add(std::shared_ptr<const Mesh> mesh, const Material& material = unlit(),
            const glm::dmat4& view_from_model = glm::dmat4(1));
  Draw& add(MeshData data, const Material& material = unlit(), const glm::dmat4& view_from_model = glm::dmat4(1));

  /// Its mesh and material must be ones that were added before.
  Draw& repeat(const Draw& draw);

  Pass pass;
  std::vector<Draw> draws;  ///< Those that `pass` refers to.

 private:
  std::vector<std::shared_ptr<const void>> assets_;
};

/// Everything that a pass gives, row by row.
struct Output {
  Image color;
  std::vector<Visible> visible;
  std::vector<float> depth;

  size_t index(int x, int y) const { return static_cast<size_t>(y) * color.width() + x; }
  bool covers(int x, int y) const { return visible[index(x, y)].draw != Visible::kNothing; }
};

/// One thread, and the best SIMD target.
PassRunner plain_runner();

/// Fills `visible`, which has a value for each pixel of a picture of this width.
VisibilityTarget visibility_target(std::vector<Visible>& visible, int width, DrawMask group = kEveryDraw);

/// All from one pass.
Output run(PassRunner& runner, const Pass& pass);
Output run(const Pass& pass);

}  // namespace tessera::twin
