// What the fuzzers call, and the tests replay. Each takes any bytes, and tells whether they were accepted. A crash, a
// hang, or any exception but Error is a finding.
#pragma once

#include <string_view>

namespace tessera::fuzz {

bool scene(std::string_view bytes);
/// Whatever follows the first form feed is the library "a.mtl".
bool obj(std::string_view bytes);
bool stl(std::string_view bytes);
bool ply(std::string_view bytes);
/// Whatever follows the first form feed is the buffer "a.bin".
bool gltf(std::string_view bytes);
/// A PNG needs no valid checksums, and may hold its rows undeflated in a chunk named "rows".
bool image(std::string_view bytes);
bool golden_chunk(std::string_view bytes);

}  // namespace tessera::fuzz
