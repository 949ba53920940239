// What base/memory.hpp does for plain values, for a vector of any.
#pragma once

#include <cstddef>
#include <vector>

#include "base/os.hpp"

namespace tessera {

/// As `values.reserve(count)`, and asks for huge pages wherever a whole one fits.
template <typename T>
void reserve_on_huge_pages(std::vector<T>& values, size_t count) {
  values.reserve(count);
  os::prefer_huge_pages(values.data(), count * sizeof(T));
}

}  // namespace tessera
