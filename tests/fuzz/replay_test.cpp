// Every seed is valid, and every finding is an input that once broke its target.
#include <doctest/doctest.h>

#include <filesystem>
#include <map>
#include <vector>

#include "base/files.hpp"
#include "fuzz/targets.hpp"

namespace tessera::fuzz {
namespace {

/// A file that is cut short must be refused, unless all that it lost makes no difference. The exceptions are formats
/// that don't mark their end, so that a cut can leave a smaller valid file. These are their seeds, and how many cuts
/// do.
const std::map<std::string, size_t> kValidCuts = {{"obj/everything.obj", 370}, {"obj/hole.obj", 54},
                                                  {"obj/utf-16.obj", 44},      {"stl/text.stl", 10},
                                                  {"obj/polypaint.obj", 51},   {"image/text.ppm", 1}};

void replay(const std::string& name, Reading (*target)(std::string_view)) {
  // A copy of just the right size, so that ASan sees a read past its end.
  const auto run = [&](std::string_view bytes) {
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return target({copy.data(), copy.size()});
  };
  size_t seeds = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/fuzz/seeds/" + name)) {
    const std::string seed = name + "/" + file.path().filename().string();
    const std::string bytes = read_file(file.path());
    const Reading whole = run(bytes);
    CHECK_MESSAGE(whole.has_value(), seed);

    std::string sizes;
    size_t valid_cuts = 0;
    for (size_t size = 0; size < bytes.size(); ++size) {
      const Reading cut = run(std::string_view(bytes).substr(0, size));
      if (!cut || cut == whole) continue;
      ++valid_cuts;
      sizes += " " + std::to_string(size);
    }
    const size_t known = kValidCuts.contains(seed) ? kValidCuts.at(seed) : 0;
    CHECK_MESSAGE(valid_cuts == known, seed, " is read as something else when cut to", sizes);
    ++seeds;
  }
  CHECK(seeds > 0);

  std::error_code none_so_far;
  for (const auto& finding : std::filesystem::directory_iterator("tests/fuzz/findings/" + name, none_so_far)) {
    CAPTURE(finding.path());
    CHECK_NOTHROW(run(read_file(finding.path())));
  }
}

}  // namespace

TEST_CASE("a target draws what it has read") {
  const auto painted = [](const std::string& color) {
    return scene(R"({"objects": [{"mesh": "cube", "material": {"color": ")" + color + R"("}}]})").value();
  };
  CHECK(painted("#f00") == painted("#ff0000"));
  CHECK(painted("#f00") != painted("#0f0"));
  CHECK(obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").value() != obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n").value());
  CHECK(scene(R"({"image": {"width": 16384, "height": 16384}, "objects": [{"mesh": "cube"}],
                  "lights": [{"type": "point", "position": [0, 2, 0], "shadows": {"size": 8192}}]})"));
}

TEST_CASE("scene seeds, whole and cut short at every byte") { replay("scene", scene); }
TEST_CASE("OBJ seeds, whole and cut short at every byte") { replay("obj", obj); }
TEST_CASE("STL seeds, whole and cut short at every byte") { replay("stl", stl); }
TEST_CASE("PLY seeds, whole and cut short at every byte") { replay("ply", ply); }
TEST_CASE("glTF seeds, whole and cut short at every byte") { replay("gltf", gltf); }
TEST_CASE("Draco seeds, whole and cut short at every byte") { replay("draco", draco); }
TEST_CASE("meshopt seeds, whole and cut short at every byte") { replay("meshopt", meshopt); }
TEST_CASE("image seeds, whole and cut short at every byte") { replay("image", image); }
TEST_CASE("golden chunk seeds, whole and cut short at every byte") { replay("golden_chunk", golden_chunk); }
TEST_CASE("scene record seeds, whole and cut short at every byte") { replay("scene_record", scene_record); }

}  // namespace tessera::fuzz
