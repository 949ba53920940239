// Draws the benchmark scenes with OpenGL on Mesa's llvmpipe, for bench/llvmpipe.py to time beside Tessera.
//
//   peer render SCENE OUT.png
//   peer bench SCENE FRAMES
//   peer shader FILE.glsl WIDTH HEIGHT OUT.png FRAMES     for bench/shaders.py
//
// Where there is a choice, it favours Mesa. Meshes are indexed, draws outside the view are dropped, repeated ones are
// instanced, and each shader is specialised for its material and lights.
//
// A frame is culling, the draw calls, resolving samples and waiting for them. Unlike Tessera's, it leaves out placing
// and sorting the objects, and its pixels stay in the driver.
//
// The whole command loads the scene and writes the PNG with Tessera's own threaded code, so both sides pay the same for
// those. It adds what OpenGL needs: loading the driver, indexing and uploading the assets, compiling the shaders or
// fetching them from Mesa's cache, and reading the picture back. A program that used the usual libraries for files
// would take longer.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "base/files.hpp"
#include "base/json_value.hpp"
#include "image/png_writer.hpp"
#include "painter.hpp"
#include "plan/draw_list.hpp"
#include "shader_painter.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::peer {
namespace {

double median_frame_ms(auto& painter, int frames) {
  std::vector<std::chrono::duration<double, std::milli>> times(std::max(frames, 1));
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    painter.draw_frame();
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  return times[times.size() / 2].count();
}

void run_shader(const std::vector<std::string>& arguments) {
  const std::string driver = open_context();
  const ShaderPainter painter(read_file(arguments[1]), std::stoi(arguments[2]), std::stoi(arguments[3]));
  painter.draw_frame();
  write_file(arguments[4], encode_png(painter.picture(), {}));
  const double frame_ms = median_frame_ms(painter, std::stoi(arguments[5]));
  std::cout << JsonObject{{"frame_ms", frame_ms}, {"driver", driver}}.text() << '\n';
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() == 6 && arguments[0] == "shader") return run_shader(arguments);
  if (arguments.size() != 3 || (arguments[0] != "render" && arguments[0] != "bench")) {
    throw Error(
        "usage: peer render SCENE OUT.png, peer bench SCENE FRAMES, or peer shader FILE WIDTH HEIGHT OUT.png FRAMES");
  }
  const std::shared_ptr<ThreadPool> threads = make_thread_pool();
  AssetCache assets({.threads = threads});
  const Scene scene = load_scene(arguments[1], assets);
  const PreparedScene prepared(scene, {}, *threads);
  const DrawList list = plan_draws(prepared, screen_views(prepared), *threads);
  const Pass pass = pass_of(prepared, list);

  const std::string driver = open_context();
  Painter painter(pass);
  painter.draw_frame();
  if (arguments[0] == "render") {
    write_file(arguments[2], encode_png(painter.picture(), {.threads = threads.get()}));
  } else {
    const double frame_ms = median_frame_ms(painter, std::stoi(arguments[2]));
    std::cout << JsonObject{{"frame_ms", frame_ms}, {"driver", driver}}.text() << '\n';
  }
}

}  // namespace
}  // namespace tessera::peer

int main(int argc, char** argv) {
  try {
    tessera::peer::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "peer: " << error.what() << '\n';
    return 2;
  }
}
