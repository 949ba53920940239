// Taking what a fuzzer has parsed on through planning, drawing and picking.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "fuzz/targets.hpp"
#include "tessera/scene.hpp"

namespace tessera::fuzz {

template <typename T>
size_t digest_of(std::span<const T> values) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

/// Draws `scene` small enough for an input to take milliseconds, and checks its picks against its buffers. The digest
/// is of the picture and the count of primitives.
Reading draw(Scene scene);

}  // namespace tessera::fuzz
