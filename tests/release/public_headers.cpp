// Calls every function of release 1.0's public headers, and prints or writes what it gets. It must keep compiling as it
// stands, so never adapt it to a later interface. Structs are filled by position, which holds their members in order.
#include <iostream>
#include <tessera/assets.hpp>
#include <tessera/camera.hpp>
#include <tessera/color.hpp>
#include <tessera/compare.hpp>
#include <tessera/error.hpp>
#include <tessera/image.hpp>
#include <tessera/material.hpp>
#include <tessera/mesh.hpp>
#include <tessera/predicate.hpp>
#include <tessera/query.hpp>
#include <tessera/raster_state.hpp>
#include <tessera/renderer.hpp>
#include <tessera/scene.hpp>
#include <tessera/scene_file.hpp>
#include <tessera/texture.hpp>
#include <tessera/threads.hpp>
#include <tessera/version.hpp>

namespace {

using namespace tessera;

static_assert(kMaxImageSide == 16384 && kMaxObjects == 16'777'215 && kMaxSplatLayers == 4 && kMaxStrokeSize == 1024);
static_assert(kMinSegments == 3 && kMaxSegments == 2048 && kMinShadowSize == 16 && kMaxShadowSize == 8192);

void show(const auto&... values) { ((std::cout << values << ' '), ...) << '\n'; }
void show_vector(const glm::dvec3& vector) { show(vector.x, vector.y, vector.z); }

void show_hit(const Hit& hit) {
  show(hit.object, hit.id, hit.ancestors.size(), hit.node, hit.part, hit.triangle, hit.distance, hit.depth, hit.uv.x,
       hit.tags.size(), hit.extras);
  for (const glm::dvec3& vector : {hit.position, hit.normal, hit.barycentric}) show_vector(vector);
}

void show_refusal(const std::function<void()>& work) {
  try {
    work();
    show("accepted");
  } catch (const Error& error) {
    show(error.what(), error.diagnostic().place.line, error.diagnostic().place.pointer);
  }
}

Image pattern(int seed) {
  Image image(8, 8);
  for (Rgba8& pixel : image.pixels()) {
    seed = (seed * 75 + 74) % 65537;
    pixel = {static_cast<uint8_t>(seed), static_cast<uint8_t>(seed >> 4), static_cast<uint8_t>(seed >> 8), 255};
  }
  return image;
}

MeshData triangle() {
  return {{{-1, 0, 0}, {1, 0, 0}, {0, 1.5, 0}},
          {0, 1, 2},
          {MeshSection{Topology::triangles, 3, 0, 0}},
          Attribute<glm::vec3>{{{0, 0, 1}}, {0, 0, 0}},
          Attribute<glm::vec2>{{{0, 0}, {1, 0}, {0, 1}}, {}},
          {},
          Attribute<glm::vec4>{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}}, {}},
          {},
          {1},
          {NamedMaterial{"paint", {}}},
          {"sail"}};
}

/// A user's own source, which a new pure virtual function would break.
struct EmptySource : ModelSource {
  std::filesystem::path file = "a.tri";

  const std::filesystem::path& path() const override { return file; }
  std::string_view bytes() const override { return ""; }
  std::optional<Companion> read(std::string_view /*name*/, const Place& /*named_at*/) override { return {}; }
  bool exists(std::string_view /*name*/, const Place& /*named_at*/) const override { return false; }
  std::shared_ptr<const TextureImage> texture(std::string_view /*name*/, const Place& /*named_at*/,
                                              const TexelOptions& /*options*/) override {
    return nullptr;
  }
  void warn(Diagnostic warning) override { show(warning.message); }
};

MeshData load_tri(ModelSource& source) {
  const Place place{source.path().string(), 1, 2, "/a"};
  show(source.bytes().empty(), source.exists("pattern.png", place), source.read("pattern.png", place).has_value());
  source.warn({place, "a warning of the loader's"});
  MeshData data = triangle();
  data.materials[0].material.texture.image = source.texture("pattern.png", place, {});
  return data;
}

std::shared_ptr<Material> every_material_member() {
  const Texture map{make_texture_image(pattern(1), TexelOptions{TexelKind::color, Rgba8{1, 2, 3, 255}}),
                    Wrap::mirror,
                    Wrap::clamp,
                    Filter::trilinear,
                    4,
                    0,
                    glm::mat3x2(2)};
  const Texture data{make_texture_image(pattern(2), {TexelKind::data})};
  const Texture mask{make_texture_image(pattern(3), {TexelKind::mask})};
  const Texture relief{make_texture_image(pattern(4), {TexelKind::relief})};
  return std::make_shared<Material>(Material{MaterialType::pbr,
                                             srgb(0.9, 0.6, 0.3),
                                             map,
                                             0.9F,
                                             {2, 1},
                                             {0.1F, 0},
                                             false,
                                             true,
                                             Color(0.2F),
                                             20,
                                             parse_color("#123").value(),
                                             Blend::alpha,
                                             0.2F,
                                             mask,
                                             relief,
                                             0.5F,
                                             {SplatLayer{map, {3, 3}}, {map}},
                                             data,
                                             0.3F,
                                             0.6F,
                                             data,
                                             data,
                                             map,
                                             0.7F});
}

Scene every_scene_member() {
  const std::array<float, 4> heights{0, 0.5F, 1, 0.2F};
  const Object ground{.name = "ground", .mesh = make_terrain(heights, 2, 2, {8, 1, 8}), .position = {0, -2, 0}};
  const Object sail{.mesh = make_mesh(triangle(), MeshOptions{"s*", Shading::flat, UpAxis::y, 2, MeshOrigin::center})};
  const RasterState raster{Cull::none, FrontFace::cw, Fill::solid, 2, 3, DepthBias{1, 0.5F}, true};
  const Object ball{"ball",      make_shape(Shape::sphere, 12),
                    {0, 1.5, 0}, {10, 20, 30},
                    {2, 2, 2},   std::nullopt,
                    "ground",    every_material_member(),
                    {},          [](Material& material) { material.roughness = 0.3F; },
                    "wall",      DepthMode::use,
                    raster,      true,
                    true,        true,
                    false,       {"round"},
                    "[1]",       {sail}};
  const Sprite badge{"badge", {2, 2, 12, 9}, {make_texture_image(pattern(5))}, Color(1), 0.8F, true, true, {"ui"}, "2"};
  const Camera camera{glm::dvec3(0, 1, 5),
                      glm::dvec3(0),
                      {0, 1, 0},
                      {30, 20},
                      std::nullopt,
                      Projection::perspective,
                      50,
                      2,
                      0.1,
                      40,
                      Intrinsics{70, 70, 40, 30, 80, 60}};
  const Light lamp{
      LightType::spot, Color(1), 30, {0, -1, -0.5}, {0, 4, 2}, 20, 10, 50, Shadows{64, match_terms({"tag:round"})}};
  const Skybox sky{make_sky_image({pattern(6), pattern(7), pattern(8), pattern(9), pattern(10), pattern(11)}), true};
  std::map<std::string, Queue> queues = default_queues();
  queues["decal"] = Queue{750, Sort::front_to_back};
  return {ImageSettings{80, 60, Color(0.1F), 4, ToneMap::neutral, 1.2F},
          camera,
          {{"other", camera}},
          std::vector{lamp, Light{LightType::ambient, Color(0.2F)}},
          {{"spare", every_material_member()}},
          queues,
          sky,
          {ground, ball},
          {badge},
          {Screen{"top", {}, {Sprite{.rect = {60, 2, 9, 9}}}, camera, true, false, false}},
          TestSettings{1, PixelBudget{2, true}, {Rect{0, 0, 1, 1}}, {ExpectedPick{{1, 1}, "ball"}}}};
}

void ask(Renderer& renderer, const Scene& scene) {
  Inspector first(renderer, scene);
  Inspector inspector = std::move(first);
  const std::array<glm::ivec2, 3> pixels{{{40, 30}, {5, 5}, {30, 55}}};
  show_hit(inspector.pick(pixels[1]).value());
  for (const std::optional<Hit>& hit : inspector.pick(pixels)) show_hit(hit.value_or(Hit{}));
  for (const Hit& hit : inspector.pick_all({40, 30})) show_hit(hit);
  for (const Hit& hit : inspector.cast(Ray{{0.1, 9, 0.1}, {0, -1, 0}})) show_hit(hit);
  for (const Region& seen : inspector.pick_rect({0, 0, 80, 60})) show(seen.id, seen.object, seen.pixels, seen.box.x);
  show_vector(inspector.project({1, 0, 0}));
  show_vector(inspector.unproject({10, 20, 3}));
  show_vector(inspector.ray_through({10.5, 20.5}).direction);
  const Explanation why = inspector.explain({40, 30});
  for (const PixelEvent& event : why.events) {
    show(event.object, event.id, event.part, event.queue, event.triangle, event.depth, static_cast<int>(event.outcome),
         event.color_after == why.color);
  }
  for (const std::string& name : inspector.names()) show(name);
  const IdMap ids = inspector.ids(Unpickable::included);
  show(ids.ids.at(40, 30), ids.legend.size());
  write_ids("ids.png", ids);
  write_ids("nodes.npy", inspector.nodes());
  write_depth("depth.npy", inspector.depth());
  write_normals("normals.npy", inspector.normals());
  write_triangles("triangles.npy", inspector.triangles());
  write_png("annotated.png", inspector.annotate(std::array<uint32_t, 1>{2}, pixels));
  show_refusal([&] { inspector.pick({80, 0}); });
}

void draw_and_compare(Renderer& renderer, Scene& scene) {
  const Image whole = renderer.render(scene);
  Image part;
  const FrameStats stats = renderer.render_into(part, scene, [](const Candidate& thing) {
    return thing.kind != Kind::sky && thing.name != "badge" && thing.ancestors.empty() && thing.queue != "init";
  });
  show(stats.triangles, stats.drew_something,
       stats.plan_ms + stats.shadows_ms + stats.geometry_ms + stats.tiles_ms > 0);
  write_png("whole.png", whole);
  write_png("part.png", part);
  show(read_image("whole.png") == whole, whole.width(), whole.height(), int{whole.at(40, 30).r});
  for (const Comparison& result : {compare_images(whole, part, Tolerances{2, {5, false}, {{0, 0, 4, 4}}, 0.5}),
                                   compare_image_files("whole.png", "part.png")}) {
    show(result.match, result.same_size, result.different_pixels, result.bounds.value().width, result.max_difference,
         result.psnr, result.ssim.value_or(-1));
  }
  find_object(scene, "ball")->queue = "walls";
  show_refusal([&] { renderer.render(scene); });
}

void load(Renderer& renderer, const std::shared_ptr<ThreadPool>& threads) {
  const WarningHandler warn = [](const Diagnostic& warning) { show(describe(warning, "warning")); };
  AssetCache assets(AssetCacheOptions{threads, size_t{1} << 26});
  assets.register_loader(".png", load_tri);
  write_png("pattern.png", pattern(12));
  EmptySource source;
  show(load_tri(source).positions.size(), assets.threads() == threads, assets.extensions().front());

  const LoadOptions options{{SceneEdit{"/image/width", "64"}}, UpAxis::y, ".", warn};
  write_png("loaded.png", renderer.render(load_scene("scenes/model-obj.json", assets, options)));
  Scene scene = parse_scene(R"({"image": {"height": 48}})", "text.json", assets, options);
  const std::filesystem::path face = "pattern.png";
  scene.objects = {{.mesh = assets.mesh(face, {}, AssetRequest{".", warn})}, {.mesh = assets.terrain(face, {2, 1, 2})}};
  scene.sprites = {{.rect = {0, 0, 8, 8}, .texture = {assets.texture(face)}}};
  scene.skybox = Skybox{assets.sky(std::array{face, face, face, face, face, face})};
  write_png("assets.png", renderer.render(scene, match_terms({}, {"name:absent"})));
  assets.note_read("part.png");
  show(assets.files_read().size());
  show_refusal([&] { assets.sky(face); });
  show_refusal([&] { parse_scene("{\n\"objects\": 1}", "text.json", assets); });
  show_refusal([] { throw Error(Place{"a.json", 1, 2, "/b"}, "a cause"); });
}

}  // namespace

int main() {
  try {
    std::cout.precision(17);
    show(version().substr(0, 2), pixel_revision() >= 1, scene_schema().front());
    const std::shared_ptr<ThreadPool> threads = make_thread_pool(2);
    Renderer renderer;
    renderer = Renderer(RendererOptions{threads, simd_targets().front()});
    Scene scene = every_scene_member();
    assign_names(scene);
    ask(renderer, scene);
    draw_and_compare(renderer, scene);
    load(renderer, threads);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
