// A scene as plain data. Build one in code or load one, edit it freely between renders, and copy it cheaply: meshes,
// materials and images are shared. The members are named as the scene file's keys are; docs/scenes.md explains them.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/mat4x4.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tessera/camera.hpp"
#include "tessera/look.hpp"
#include "tessera/mesh.hpp"
#include "tessera/predicate.hpp"
#include "tessera/raster_state.hpp"
#include "tessera/text.hpp"

namespace tessera {

inline constexpr int kMaxObjects = 16'777'215;

enum class ToneMap { none, neutral };

struct ImageSettings {
  int width = 800, height = 600;
  std::optional<Color> background = Color{0};  ///< Absent is transparent.
  int samples = 1;                             ///< 1 or 4.
  ToneMap tone_map = ToneMap::none;
  float exposure = 1;
  int portal_depth = 5;  ///< How many portals a view may pass through, one after another.
  int supersample = 1;   ///< Up to kMaxSupersample.
  std::optional<AmbientOcclusion> ambient_occlusion;
  std::optional<Edges> edges;
  std::shared_ptr<const TextureImage> photo;  ///< Laid over the background, and cropped to fill the picture.
  bool splats = false;                        ///< Draws clouds of points as discs that close their gaps.
};

/// Turns about the fixed X, Y and Z axes and then moves, as an object's transform does.
struct Warp {
  glm::dvec3 position{0}, rotation{0};
};

/// Makes a flat object a window, which is seen from its front.
struct Portal {
  std::string sector;  ///< What is seen through it. Empty is the sector that it is seen from.
  Warp warp;           ///< A point P of this sector is the point warp(P) of that one.
  bool mirror = false;
};

/// How an object turns its +Z toward the camera: not at all, freely, or about the world's Y only.
enum class Billboard : uint8_t { none, free, y };

struct Object {
  std::string name;
  std::shared_ptr<const Mesh> mesh;  ///< Null for a group.

  glm::dvec3 position{0}, rotation{0}, scale{1};
  std::optional<glm::dmat4> matrix;  ///< In place of those three.
  std::string on;                    ///< A terrain's name.

  std::shared_ptr<const Material> material;  ///< Null keeps each part's own.
  std::map<std::string, std::shared_ptr<const Material>> parts;
  /// Edits a copy of whichever material each part ends up with. It may run on several threads at once.
  std::function<void(Material&)> override;

  std::string queue;               ///< Empty follows from the material's blend.
  std::optional<DepthMode> depth;  ///< So does this, if absent.
  RasterState raster;

  bool visible = true, pickable = true, casts_shadow = true, follow_camera = false;
  std::vector<std::string> tags;
  std::string extras;  ///< The user's own data as JSON text, or empty.
  std::vector<Object> children;

  Tracks animate;
  std::optional<Playback> clip = Playback{};  ///< Absent leaves the model at rest.
  /// What `update_scene` calls. It may edit the object and its children, but not add or remove any other.
  std::function<void(Object&, double time)> update;

  std::optional<Portal> portal;
  Billboard billboard = Billboard::none;
  std::vector<std::string> sector;   ///< Those that it is in. Empty takes its parent's, and at the top "main".
  std::optional<uint32_t> class_id;  ///< Absent: its parent's, or 0.
};

struct Sprite {
  std::string name;
  glm::dvec4 rect{0};  ///< x, y, width and height in pixels.
  Texture texture{.image = nullptr, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
  Color color{1};
  float opacity = 1;
  bool visible = true, pickable = true;
  std::vector<std::string> tags;
  std::string extras;
  Tracks animate;

  /// UTF-8. `color` is then the text's, and a width or height of 0 in `rect` is left to the text.
  std::optional<std::string> text;
  float font_size = 16;              ///< The em, in pixels.
  std::shared_ptr<const Font> font;  ///< Null is the built-in one.
  Align align = Align::left;
  std::optional<Color> background;
  Anchor anchor = Anchor::top_left;  ///< The point of the picture that `rect` counts from.
  Anchor pivot = Anchor::top_left;   ///< The point of the sprite that `rect` places.
  std::string attach;                ///< The name of an object, whose place in the picture then stands for `anchor`.
};

struct Screen {
  std::string name;
  std::vector<Object> objects;
  std::vector<Sprite> sprites;
  std::optional<Camera> camera;  ///< Absent: the scene's.
  bool visible = true, blocks_draw = false, override_blocked = false;
  std::optional<Rect> viewport;     ///< What its camera fills, and what clips it. Absent: the whole picture.
  std::optional<Color> background;  ///< Covers the screens below, within the viewport.
  bool show_scene = false;          ///< Whether it draws the scene's own objects and sky, below its own.
};

/// `model` stands for the lights in the file of its `parent`'s model, or with no parent, of every model. Its colour and
/// intensity multiply theirs.
enum class LightType { ambient, directional, point, spot, model };

inline constexpr int kMinShadowSize = 16, kMaxShadowSize = 8192;

struct Shadows {
  int size = 2048;
  Predicate casters;
  // These two are for a directional light.
  int cascades = 1;                ///< How many maps share the view's depth, 1 to 4.
  std::optional<double> distance;  ///< The view depth at which shadows end.
};

struct Light {
  LightType type = LightType::directional;
  Color color{1};
  float intensity = 1;
  glm::dvec3 direction{0, -1, 0};
  glm::dvec3 position{0};
  std::optional<double> range;
  double inner_angle = 0, outer_angle = 45;
  std::optional<Shadows> shadows;

  std::string name;
  std::string parent;  ///< The name of the object in whose space it stands and aims; empty for the world.
  Tracks animate;
  std::vector<std::string> sector;  ///< Those that it lights. Empty is all of them.
};

/// `per_pixel` composites the queue's blended fragments from far to near at each sample, after its opaque ones.
enum class Sort { none, back_to_front, front_to_back, per_pixel };

struct Queue {
  int priority = 0;
  Sort sort = Sort::none;
};

/// The eleven queues that every scene starts with.
std::map<std::string, Queue> default_queues();

struct Skybox {
  std::shared_ptr<const SkyImage> image;
  bool lighting = false;
  bool lights_phong = false;  ///< With `lighting`, what a file calls "all".
  bool visible = true;
  double rotation = 0;  ///< Degrees about +Y.
  float intensity = 1;
  bool follow_camera = false;  ///< Its axes are then the camera's: +X right, +Y up and -Z ahead.
};

/// With a `density`, it hides 1 - exp(-density z) of what is at view depth z. Otherwise that share rises evenly from 0
/// at `start` to 1 at `end`.
struct Fog {
  Color color{1};
  double start = 0, end = 1;
  std::optional<double> density;
};

/// A space of its own. What it leaves out, it takes from the scene.
struct Sector {
  std::optional<Skybox> skybox;
  std::optional<Fog> fog;
};

struct ExpectedPick {
  glm::ivec2 pixel{0};
  std::optional<std::string> object;  ///< Absent expects a miss.
};

/// A number of pixels, or a percentage of the picture's.
struct PixelBudget {
  double amount = 0;
  bool percent = false;
};

/// What `tessera test` reads.
struct TestSettings {
  std::optional<int> tolerance;
  std::optional<PixelBudget> max_pixels;
  std::vector<Rect> ignore;
  std::vector<ExpectedPick> picks;
  std::optional<bool> ignore_antialiasing;
  bool scale_picks = false;        ///< Whether `--size` takes the picks along.
  std::vector<std::string> shots;  ///< Their names. `LoadOptions::shot` loads one.
};

struct Scene {
  ImageSettings image;
  Camera camera;
  std::map<std::string, Camera> cameras;
  std::optional<std::vector<Light>> lights;  ///< Absent is the default rig; empty is darkness.
  /// The named materials that objects use. Editing one changes every object that points to it.
  std::map<std::string, std::shared_ptr<Material>> materials;
  std::map<std::string, Queue> queues = default_queues();
  std::optional<Skybox> skybox;
  std::vector<Object> objects;
  std::vector<Sprite> sprites;
  std::vector<Screen> screens;
  TestSettings test;
  std::optional<double> time;             ///< In seconds. Absent, nothing is animated.
  std::map<std::string, Sector> sectors;  ///< "main" exists whether it is here or not.
  std::optional<Fog> fog;
  std::optional<Ground> ground;
};

/// Names each object and sprite that has no name by its kind and a count, as loading does. Throws Error if two share
/// one.
void assign_names(Scene& scene);

/// Appends sprites that show the colour map and range of each visible mesh's `Scalars`. Loading a scene file does this.
void add_color_bars(Scene& scene);

/// The object of this name on any screen, or null.
Object* find_object(Scene& scene, std::string_view name);

/// Sets the scene's time, and calls the `update` of each object that has one, hidden or not: parents before their
/// children, in the order of the ids. Drawing never calls them.
void update_scene(Scene& scene, double time);

}  // namespace tessera
