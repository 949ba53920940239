#include <sys/mman.h>

#include <memory>

#include "base/os.hpp"

namespace tessera::os {

void* map_pages(size_t bytes) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

void unmap_pages(void* start, size_t bytes) { munmap(start, bytes); }

void prefer_huge_pages(void* start, size_t bytes) {
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

}  // namespace tessera::os
