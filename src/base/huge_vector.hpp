// What base/memory.hpp does for plain values, for a vector of any.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace tessera {

/// As `values.reserve(count)`, and asks for huge pages wherever a whole one fits.
template <typename T>
void reserve_on_huge_pages(std::vector<T>& values, size_t count) {
  values.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr size_t kPage = size_t{2} << 20;
  void* start = values.data();
  size_t bytes = count * sizeof(T);
  if (std::align(kPage, kPage, start, bytes) != nullptr) madvise(start, bytes - bytes % kPage, MADV_HUGEPAGE);
#endif
}

}  // namespace tessera
