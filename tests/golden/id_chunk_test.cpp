#include "golden/id_chunk.hpp"

#include <doctest/doctest.h>

#include <random>

namespace tessera {
namespace {

IdChunk small_chunk() {
  return {.pixel_revision = 3,
          .width = 200,
          .height = 2,
          .pixel_checksum = 0xFFFFFFFF,
          .camera_checksum = 128,
          .objects = {{"crate", 7}, {std::string("\0\xFF<", 3), 0x80000000}, {"hidden", 0}},
          .runs = {{150, 0}, {249, 2}, {1, 1}}};
}

// A body of under 128 bytes, in a stored deflate block.
std::string chunk_around(const std::string& body) {
  const auto size = static_cast<char>(body.size());
  return std::string{1, size, 1, size, 0, static_cast<char>(~size), '\xFF'} + body;
}

TEST_CASE("an id chunk reads back as it was written") {
  CHECK(parse_id_chunk(encode_id_chunk(small_chunk())) == small_chunk());
}

TEST_CASE("an id chunk put together as the manual describes it is read") {
  const IdChunk expected = {1, 2, 1, 300, 5, {{"ab", 9}}, {{1, 0}, {1, 1}}};
  CHECK(parse_id_chunk(chunk_around({1, 2, 1, '\xAC', 2, 5, 1, 2, 'a', 'b', 9, 1, 0, 1, 1})) == expected);
}

TEST_CASE("an id chunk that contradicts itself is refused") {
  IdChunk chunk = small_chunk();
  SUBCASE("too few pixels") { chunk.runs.pop_back(); }
  SUBCASE("too many pixels") { chunk.runs.back().length = 2; }
  SUBCASE("a run after the last pixel") { chunk.runs.push_back({1, 0}); }
  SUBCASE("an empty run") { chunk.runs.insert(chunk.runs.begin(), {0, 0}); }
  SUBCASE("an object that isn't listed") { chunk.runs[0].object = 4; }
  SUBCASE("no pixels") { chunk = {}; }
  SUBCASE("too wide") { chunk = {.width = 16385, .height = 1, .runs = {{16385, 0}}}; }
  CHECK_FALSE(parse_id_chunk(encode_id_chunk(chunk)));
}

TEST_CASE("an id chunk of another version, cut short or with counts beyond its size is refused") {
  const std::string bytes = encode_id_chunk(small_chunk());
  CHECK_FALSE(parse_id_chunk("\x02" + bytes.substr(1)));
  for (size_t size = 0; size < bytes.size(); ++size) CHECK_FALSE(parse_id_chunk(bytes.substr(0, size)));
  CHECK_FALSE(parse_id_chunk("\x01\xFF\xFF\xFF\xFF\x03\x03"));
  CHECK_FALSE(parse_id_chunk(chunk_around({1, 1, 1, 0, 0, '\xFF', '\xFF', '\xFF', '\xFF', 15, 1, 0})));
  CHECK_FALSE(parse_id_chunk(chunk_around({1, 1, 1, 0, 0, 1, 127, 'a', 0, 1, 0})));
}

TEST_CASE("whatever is read from a damaged id chunk is consistent") {
  std::mt19937 random(5);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string body = {1, 3, 2, 0, 0, 2, 1, 'a', 9, 1, 'b', 8, 2, 0, 3, 2, 1, 1};
    const size_t place = random() % body.size();
    body[place] = static_cast<char>(random());
    const std::optional<IdChunk> chunk = parse_id_chunk(chunk_around(body));
    if (!chunk) continue;
    ++accepted;
    uint64_t pixels = 0;
    for (const IdChunk::Run& run : chunk->runs) {
      REQUIRE(run.object <= chunk->objects.size());
      pixels += run.length;
    }
    REQUIRE(pixels == uint64_t{chunk->width} * chunk->height);
  }
  CHECK(accepted > 100);
}

}  // namespace
}  // namespace tessera
