#include "fuzz/draw.hpp"
#include "support/scratch_folder.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::fuzz {
namespace {

// The only files that a scene can reach.
struct SceneFiles {
  test::ScratchFolder folder;
  AssetCache assets{{.threads = make_thread_pool(1), .capacity = size_t{1} << 24}};

  SceneFiles() {
    folder.write("a.pgm", "P5 2 2 255 abcd");
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no lid\nusemtl wood\nf 1 2 3\n");
    folder.write("base.json", R"({"materials": {"red": {"color": "#f00"}}, "objects": [{"mesh": "quad"}]})");
  }
};

}  // namespace

Reading scene(std::string_view bytes) {
  static SceneFiles files;
  Scene parsed;
  try {
    parsed = parse_scene(bytes, files.folder / "scene.json", files.assets, {.asset_root = files.folder.path()});
  } catch (const Error&) {
    return std::nullopt;
  }
  return draw(std::move(parsed));
}

}  // namespace tessera::fuzz
