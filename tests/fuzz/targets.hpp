// What the fuzzers call, and the tests replay. Each takes any bytes, and draws a tiny picture of what can be drawn. A
// crash, a hang, a failed assertion or an exception is a finding.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tessera::fuzz {

/// A digest of what was read. Absent if the bytes were refused.
using Reading = std::optional<size_t>;

Reading scene(std::string_view bytes);
/// Whatever follows the first form feed is the library "a.mtl".
Reading obj(std::string_view bytes);
Reading stl(std::string_view bytes);
Reading ply(std::string_view bytes);
/// Whatever follows the first form feed is the buffer "a.bin".
Reading gltf(std::string_view bytes);
Reading draco(std::string_view bytes);
/// The stream follows four bytes: its mode plus three times its filter, half its stride, and its count in two.
Reading meshopt(std::string_view bytes);
/// A PNG needs no valid checksums, and may hold its rows undeflated in a chunk named "rows".
Reading image(std::string_view bytes);
Reading golden_chunk(std::string_view bytes);
/// The chunk's body, undeflated.
Reading scene_record(std::string_view body);

}  // namespace tessera::fuzz
