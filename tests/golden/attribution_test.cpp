#include "golden/attribution.hpp"

#include <doctest/doctest.h>

#include <cctype>

#include "golden/wording.hpp"

namespace tessera {
namespace {

// A row of pixels as letters. Each is an object, in capitals where it has another colour, and a dot is the background.
struct Sketch {
  std::string pixels;
  std::string objects;    ///< All that are drawn.
  std::string displaced;  ///< Those whose placement is not the first one.
};

IdChunk chunk_of(const Sketch& sketch) {
  IdChunk chunk{.width = static_cast<uint32_t>(sketch.pixels.size()), .height = 1};
  for (const char name : sketch.objects) {
    chunk.objects.push_back({{name}, sketch.displaced.find(name) == std::string::npos ? 0U : 1U});
  }
  for (const char pixel : sketch.pixels) {
    chunk.runs.push_back({1, static_cast<uint32_t>(sketch.objects.find(static_cast<char>(std::tolower(pixel))) + 1)});
  }
  return chunk;
}

std::string blame(const Sketch& before, const Sketch& after, bool soft_edges = false) {
  std::vector<PixelVerdict> verdicts(before.pixels.size());
  for (size_t i = 0; i < verdicts.size(); ++i) {
    verdicts[i] = before.pixels[i] == after.pixels[i] ? PixelVerdict::equal : PixelVerdict::different;
  }
  const SceneResult result{.changes = attribute_changes(chunk_of(before), chunk_of(after), verdicts, soft_edges)};
  return result.changes.empty() ? "" : findings_of(result).front();
}

TEST_CASE("each kind of change is named, and what it covers or uncovers is not") {
  const Sketch before{"..ffccffllff..", "fcl"};
  CHECK(blame(before, before).empty());
  CHECK(blame(before, {"..fccfffllff..", "fcl", "c"}) == "c: moved, 2 px");
  CHECK(blame(before, {"..ffccffffff..", "fc"}) == "l: gone, 2 px");
  CHECK(blame(before, {".nnnccffllff..", "fcln"}) == "n: appeared, 3 px");
  CHECK(blame(before, {"..ffCCffllff..", "fcl"}) == "c: changed colour, 2 px");
  CHECK(blame(before, {",,ffccffllff,,", "fcl"}) == "(background): changed colour, 4 px");
  CHECK(blame(before, {"..ccffffffff..", "fc", "c"}) == "c: moved, 4 px; l: gone, 2 px");
}

TEST_CASE("objects are matched by name, not by id") {
  CHECK(blame({"aabbcc", "abc"}, {"aabbCC", "cxba"}) == "c: changed colour, 2 px");
}

TEST_CASE("an object that is wholly hidden or revealed by another is not blamed") {
  CHECK(blame({"fwwwfbff", "fwb"}, {"ffffwwwf", "fwb", "w"}) == "w: moved, 6 px");
  CHECK(blame({"ffffwwwf", "fwb"}, {"fffffbff", "fb"}) == "w: gone, 3 px");
}

TEST_CASE("an object that takes another's place is named with it") {
  CHECK(blame({"faaf", "fa"}, {"fbbf", "fb"}) == "a: gone, 2 px; b: appeared, 2 px");
}

TEST_CASE("the placement decides between a large object that moved and a small one that it covers") {
  CHECK(blame({"wwwwwwbb", "wb"}, {"wwwwwwwb", "wb", "w"}) == "w: moved, 1 px");
  CHECK(blame({"wwwwwwbb", "wb"}, {"wwwwwwwb", "wb", "b"}) == "b: moved, 1 px");
}

TEST_CASE("where placements don't tell, the object of which more changed is blamed") {
  CHECK(blame({"fffccfff", "fc"}, {"ffffccff", "fc"}) == "c: moved, 2 px");
  CHECK(blame({"fffccfff", "fc"}, {"ffffccff", "fc", "fc"}) == "c: moved, 2 px");
}

TEST_CASE("a moved object's own shading is part of its move, and its shadow is not") {
  CHECK(blame({"ffcccffFFf", "fc"}, {"fffCCcffFF", "fc", "c"}) == "c: moved, 4 px; f: changed colour, 2 px");
}

TEST_CASE("the soft edge of an object is not held against its neighbour") {
  const Sketch before{"ffffcccffff", "fc"};
  CHECK(blame(before, {"fffFCCCFfff", "fc"}, true) == "c: changed colour, 5 px");
  CHECK(blame(before, {"fffFCCCFfff", "fc"}, false) == "c: changed colour, 3 px; f: changed colour, 2 px");
  CHECK(blame(before, {"ffffFcccFff", "fc", "c"}, true) == "c: moved, 3 px");
  CHECK(blame(before, {"fffFcccFfff", "fc", "c"}, true) == "c: moved, 2 px");
  CHECK(blame({"ffffwffff", "fw"}, {"fffFWFfff", "fw"}, true) == "w: changed colour, 3 px");
}

}  // namespace
}  // namespace tessera
