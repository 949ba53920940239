#include "base/memory.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace tessera {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

#if defined(__SANITIZE_ADDRESS__) || defined(TESSERA_SANITIZED)
constexpr bool kMapLargeBuffers = false;  // The sanitizers guard only the heap.
#else
constexpr bool kMapLargeBuffers = true;
#endif

// Stands just before each buffer.
struct alignas(kCacheLine) BufferHeader {
  void* allocation;
  size_t mapped_bytes;  // 0 if it came from the heap.
};

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

}  // namespace

void* allocate_buffer(size_t bytes) {
  if (bytes > SIZE_MAX / 2) throw std::bad_alloc();
  const size_t needed = sizeof(BufferHeader) + bytes;
  if (!kMapLargeBuffers || needed < kHugePage / 2) {
    void* allocation = ::operator new(needed, std::align_val_t{kCacheLine});
    std::memset(allocation, 0, needed);
    return new (allocation) BufferHeader{allocation, 0} + 1;
  }
  // One page to spare, so that the buffer can start on a huge page's boundary.
  const size_t used = round_up(needed, kHugePage);
  const size_t mapped = used + kHugePage;
  void* allocation = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (allocation == MAP_FAILED) throw std::bad_alloc();
  void* start = allocation;
  size_t space = mapped;
  std::align(kHugePage, used, start, space);
#ifdef MADV_HUGEPAGE
  madvise(start, used, MADV_HUGEPAGE);
#endif
  return new (start) BufferHeader{allocation, mapped} + 1;
}

void release_buffer(void* buffer) {
  if (buffer == nullptr) return;
  const BufferHeader header = *(static_cast<BufferHeader*>(buffer) - 1);
  if (header.mapped_bytes == 0) {
    ::operator delete(header.allocation, std::align_val_t{kCacheLine});
  } else {
    munmap(header.allocation, header.mapped_bytes);
  }
}

}  // namespace tessera
