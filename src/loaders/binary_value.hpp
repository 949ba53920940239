#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tessera {

/// The number stored at `bytes`, which need not be aligned.
template <typename T>
[[gnu::always_inline]] inline T binary_value(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

}  // namespace tessera
