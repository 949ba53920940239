// Loading scenes from text in a scratch folder.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

#include "support/scratch_folder.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::test {

/// Two parts, "wall" and "roof", of one triangle each.
inline constexpr const char* kHutObj =
    "mtllib hut.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 4\no front\nusemtl wall\nf 1 2 3\no top\nusemtl roof\nf 1 3 4\n";
inline constexpr const char* kHutMtl = "newmtl wall\nKd 1 1 1\nmap_Kd a.png\nnewmtl roof\nKd 1 0 0\n";

struct SceneFixture {
  SceneFixture() {
    options.warn = [this](const Diagnostic& warning) { warnings.push_back(shortened(describe(warning, "warning"))); };
  }

  void write_image(const std::string& name, int side = 2) const { write_png(folder / name, Image(side, side)); }

  void write_hut() const {
    folder.write("hut.obj", kHutObj);
    folder.write("hut.mtl", kHutMtl);
    write_image("a.png");
  }

  Scene load(std::string_view text) { return parse_scene(text, folder / "s.json", assets, options); }

  /// The message that `action` throws, with paths relative to the folder.
  std::string refusal_of(const std::function<void()>& action) const {
    try {
      action();
    } catch (const Error& error) {
      return shortened(error.what());
    }
    return "no error";
  }

  std::string refusal(std::string_view text) {
    return refusal_of([&] { load(text); });
  }

  void check_refusal(std::string_view text, std::string_view part) {
    const std::string message = refusal(text);
    CHECK_MESSAGE(message.find(part) != std::string::npos, text.substr(0, 200), "\ngave: ", message, "\nnot: ", part);
  }

  std::string shortened(std::string text) const {
    const std::string prefix = folder.path().string() + "/";
    for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix)) text.erase(at, prefix.size());
    return text;
  }

  ScratchFolder folder;
  AssetCache assets;
  LoadOptions options;
  std::vector<std::string> warnings;
};

}  // namespace tessera::test
