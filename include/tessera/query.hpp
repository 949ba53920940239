// Asking what a picture shows: picks, rays, buffers and explanations. docs/picking.md has the details.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tessera/error.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

/// In world space. `direction` may have any length but 0.
struct Ray {
  glm::dvec3 origin{0}, direction{0, 0, -1};
};

/// A point on an object or a sprite. A sprite lies in the picture: its `position` is in pixels, at depth 0.
struct Hit {
  std::string object;
  uint32_t id = 0;
  std::vector<std::string> ancestors;  ///< Outermost first.
  std::string node, part;              ///< Empty if the mesh names none.
  int triangle = -1;                   ///< In the mesh's file order; -1 for its lines and points.
  double distance = 0;                 ///< Along the ray.
  double depth = 0;                    ///< Along the camera's axis.
  glm::dvec3 position{0};
  glm::dvec3 normal{0};  ///< The one that is lit, before any normal map: reversed on a back face.
  glm::dvec2 uv{0};
  glm::dvec3 barycentric{0};
  std::vector<std::string> tags;  ///< Its own and those it inherits.
  std::string extras;             ///< JSON text, or empty.
  /// The portals on the way, nearest first. `distance` and `depth` count the whole way, while `position` and `normal`
  /// are in the object's own sector.
  std::vector<std::string> through;
};

/// A value for each pixel, row by row from the top.
template <typename T>
struct PixelMap {
  int width = 0, height = 0;
  std::vector<T> values;

  const T& at(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }
};

/// What an object would cover if it stood alone, past the picture's borders too.
struct Amodal {
  uint64_t pixels = 0;
  Rect box;
  double visible_fraction = 0;
};

/// What a data set records of an object. docs/labels.md has the details.
struct Labels {
  std::vector<std::string> tags;  ///< Its own and those it inherits.
  std::string extras;             ///< JSON text, or empty.
  uint32_t class_id = 0;
  std::optional<glm::dmat4> camera_from_object;  ///< In OpenCV's axes. Absent for a sprite.
  std::optional<Amodal> amodal;
};

/// Where an object, or one node of it, is seen.
struct Region {
  uint32_t id = 0;
  std::string object;
  std::string node;  ///< Only in the legend of `Inspector::nodes`.
  uint32_t pixels = 0;
  Rect box;
  std::optional<Labels> labels;  ///< Only if a BufferChoice asks for them.
};

struct IdMap {
  PixelMap<uint32_t> ids;      ///< 0 for nothing.
  std::vector<Region> legend;  ///< The ids that occur, in order.
};

/// Pictures of 0 and 1, one after another.
struct Masks {
  int count = 0, width = 0, height = 0;
  std::vector<uint8_t> values;
};

enum class Unpickable { left_out, included };

/// Which of a picture's buffers to draw.
struct BufferChoice {
  bool color = false, ids = false, nodes = false, triangles = false, depth = false, normals = false;
  bool classes = false;
  bool labels = false;        ///< Gives the legends' entries their `labels`.
  bool amodal = false;        ///< The same, with their `amodal`.
  bool amodal_masks = false;  ///< Also draws the ids.
};

/// Each is what the `Inspector`'s function of that name gives, and `color` is the picture.
struct Buffers {
  Image color;
  IdMap ids, nodes;
  PixelMap<int32_t> triangles;
  PixelMap<float> depth;
  PixelMap<glm::vec3> normals;
  PixelMap<uint32_t> classes;
  Masks amodal_masks;  ///< For each entry in the legend of `ids`, what its object would cover if it stood alone.
};

enum class Outcome { drawn, blended, depth_failed, culled, cut_out, clipped };

/// What became of one primitive over a pixel's centre. The sky's has id 0 and no `object`.
struct PixelEvent {
  std::string object;
  uint32_t id = 0;
  std::string part;
  std::string queue;  ///< Empty for a sprite.
  int triangle = -1;
  double depth = 0;
  Outcome outcome = Outcome::drawn;
  Rgba8 color_after;                 ///< With one sample, at the centre.
  std::vector<std::string> through;  ///< The portals that it is seen through, nearest first.
};

struct Explanation {
  Rgba8 color;  ///< The finished pixel's.
  std::vector<PixelEvent> events;
};

/// Answers any number of questions about the picture that `renderer.render(scene, filter)` gives.
///
/// It works on the renderer's threads and in its memory, so the two count as one for use from threads. The renderer and
/// the scene must outlive it. After editing the scene, make a new one: that costs far less than a frame.
/// A pixel or an area that isn't inside the picture throws Error.
class Inspector {
 public:
  /// Throws Error if the scene is not valid.
  Inspector(Renderer& renderer, const Scene& scene, const Predicate& filter = {});
  Inspector(Renderer& renderer, Scene&& scene, const Predicate& filter = {}) = delete;
  Inspector(Inspector&& other) noexcept;
  Inspector& operator=(Inspector&& other) noexcept;
  ~Inspector();

  /// The last fragment drawn at the pixel's centre, were the unpickable objects left out.
  TESSERA_PASSES_INTS std::optional<Hit> pick(glm::ivec2 pixel);
  /// The same for many pixels, far faster than one by one.
  std::vector<std::optional<Hit>> pick(std::span<const glm::ivec2> pixels);
  /// Each pickable sprite and object along the pixel's ray, hidden or not, once, nearest first.
  TESSERA_PASSES_INTS std::vector<Hit> pick_all(glm::ivec2 pixel);
  /// What picks find in `area`, with the most pixels first.
  std::vector<Region> pick_rect(const Rect& area);
  /// Each pickable object whose triangles `ray` meets, from either side, once, nearest first.
  std::vector<Hit> cast(const Ray& ray);

  /// Where the scene's camera sees a point: x and y in pixels, whose centres are at halves, and the depth. For a
  /// perspective camera, x and y mean something only if the depth is positive.
  TESSERA_PASSES_DOUBLES glm::dvec3 project(const glm::dvec3& point) const;
  /// The inverse of `project`.
  TESSERA_PASSES_DOUBLES glm::dvec3 unproject(const glm::dvec3& pixel_and_depth) const;
  /// The camera's ray through a place in the picture, with a direction of unit length.
  Ray ray_through(const glm::dvec2& place) const;
  /// The scene's camera in OpenCV's terms: with `extrinsics`, and `intrinsics` unless it is orthographic.
  Camera calibrated_camera() const;

  TESSERA_PASSES_INTS Explanation explain(glm::ivec2 pixel);

  /// What a pick answers at each pixel.
  IdMap ids(Unpickable unpickable = Unpickable::left_out);
  IdMap nodes();
  PixelMap<int32_t> triangles();
  /// The `class_id` of each pixel's object; 0 for nothing.
  PixelMap<uint32_t> classes();
  /// Of the last 3D fragment at each pixel, pickable or not; 0 for nothing.
  PixelMap<float> depth();
  PixelMap<glm::vec3> normals();

  /// Draws all of the chosen buffers in one pass, and reuses their memory. It leaves the others as they are.
  FrameStats render_into(Buffers& buffers, const BufferChoice& choice);

  /// The name of each id, drawn or not. That of 0 is empty.
  std::vector<std::string> names() const;

  /// The picture, with the objects of these ids outlined and named, and a mark on each of `pixels`.
  Image annotate(std::span<const uint32_t> ids, std::span<const glm::ivec2> pixels = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// These write whole files or nothing, in the format that the extension names, and throw Error.
/// `.png` or `.npy`, and the legend under the same name with `.json` added.
void write_ids(const std::filesystem::path& file, const IdMap& ids);
/// `.png` to look at: a colour for each id, and black for nothing.
void write_ids_preview(const std::filesystem::path& file, const IdMap& ids);
/// `.npy`, `.pfm`, or `.png` to look at.
void write_depth(const std::filesystem::path& file, const PixelMap<float>& depth);
/// `.png`: 16-bit grey, round(depth x scale), and 0 for nothing or for what doesn't fit.
void write_scaled_depth(const std::filesystem::path& file, const PixelMap<float>& depth, double scale);
/// `.npy` or `.png`.
void write_normals(const std::filesystem::path& file, const PixelMap<glm::vec3>& normals);
/// `.npy`.
void write_triangles(const std::filesystem::path& file, const PixelMap<int32_t>& triangles);
/// `.png` or `.npy`, as ids are, with no legend.
void write_classes(const std::filesystem::path& file, const PixelMap<uint32_t>& classes);
/// `.npy`.
void write_masks(const std::filesystem::path& file, const Masks& masks);

}  // namespace tessera
