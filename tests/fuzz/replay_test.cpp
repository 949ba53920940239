// Every seed is valid, and every finding is an input that once broke its parser.
#include <doctest/doctest.h>

#include <filesystem>
#include <vector>

#include "base/files.hpp"
#include "fuzz/targets.hpp"

namespace tessera::fuzz {
namespace {

void replay(const std::string& name, bool (*target)(std::string_view)) {
  // A copy of just the right size, so that ASan sees a read past its end.
  const auto run = [&](std::string_view bytes) {
    const std::vector<char> copy(bytes.begin(), bytes.end());
    return target({copy.data(), copy.size()});
  };
  size_t refused = 0;
  for (const auto& seed : std::filesystem::directory_iterator("tests/fuzz/seeds/" + name)) {
    CAPTURE(seed.path());
    const std::string bytes = read_file(seed.path());
    CHECK(run(bytes));
    for (size_t size = 0; size < bytes.size(); ++size) refused += run(std::string_view(bytes).substr(0, size)) ? 0 : 1;
  }
  CHECK(refused > 0);

  std::error_code none_so_far;
  for (const auto& finding : std::filesystem::directory_iterator("tests/fuzz/findings/" + name, none_so_far)) {
    CAPTURE(finding.path());
    CHECK_NOTHROW(run(read_file(finding.path())));
  }
}

}  // namespace

TEST_CASE("scene seeds, whole and cut short at every byte") { replay("scene", scene); }
TEST_CASE("OBJ seeds, whole and cut short at every byte") { replay("obj", obj); }
TEST_CASE("STL seeds, whole and cut short at every byte") { replay("stl", stl); }
TEST_CASE("PLY seeds, whole and cut short at every byte") { replay("ply", ply); }
TEST_CASE("glTF seeds, whole and cut short at every byte") { replay("gltf", gltf); }
TEST_CASE("image seeds, whole and cut short at every byte") { replay("image", image); }
TEST_CASE("golden chunk seeds, whole and cut short at every byte") { replay("golden_chunk", golden_chunk); }

}  // namespace tessera::fuzz
