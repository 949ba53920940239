#include "base/memory.hpp"

#include <cstdint>
#include <cstring>
#include <new>

#include "base/os.hpp"

namespace tessera {
namespace {

constexpr size_t kCacheLine = 64;

#if defined(__SANITIZE_ADDRESS__) || defined(TESSERA_SANITIZED)
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

// Stands just before each buffer.
struct alignas(kCacheLine) BufferHeader {
  void* allocation;
  size_t mapped_bytes;  // 0 if it came from the heap.
};

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

void* next_multiple(void* address, size_t step) {
  return reinterpret_cast<void*>(round_up(reinterpret_cast<uintptr_t>(address), step));
}

// The sanitizers guard only the heap, and only the true ends of an allocation.
BufferHeader* allocate_guarded(size_t bytes) {
  void* const allocation = ::operator new(bytes, std::align_val_t{kCacheLine});
  return new (std::memset(allocation, 0, bytes)) BufferHeader{allocation, 0};
}

// It is aligned by hand. glibc's aligned allocation asks for more than it keeps and gives the scraps away, so a freed
// buffer is too small for the next of its size, and the heap of a long batch grows by a picture each time.
BufferHeader* allocate_on_heap(size_t bytes) {
  void* const allocation = ::operator new(bytes + kCacheLine);
  return new (std::memset(next_multiple(allocation, kCacheLine), 0, bytes)) BufferHeader{allocation, 0};
}

BufferHeader* allocate_on_huge_pages(size_t bytes) {
  // One page to spare, so that the buffer can start on a huge page's boundary. Its header then lies on a small page,
  // and no huge one is cleared before it is used.
  const size_t mapped = round_up(bytes, os::kHugePage) + os::kHugePage;
  void* const allocation = os::map_pages(mapped);
  if (allocation == nullptr) throw std::bad_alloc();
  void* const start = next_multiple(static_cast<BufferHeader*>(allocation) + 1, os::kHugePage);
  // A short tail stays on small pages: many buffers are a power of two and a few bytes.
  os::prefer_huge_pages(start, bytes + os::kHugePage * 3 / 4);
  return new (static_cast<BufferHeader*>(start) - 1) BufferHeader{allocation, mapped};
}

}  // namespace

void* allocate_buffer(size_t bytes) {
  if (bytes > SIZE_MAX / 2) throw std::bad_alloc();
  const size_t needed = sizeof(BufferHeader) + bytes;
  if (kSanitized) return allocate_guarded(needed) + 1;
  return (needed < os::kHugePage / 2 ? allocate_on_heap(needed) : allocate_on_huge_pages(needed)) + 1;
}

void release_buffer(void* buffer) {
  if (buffer == nullptr) return;
  const BufferHeader header = *(static_cast<BufferHeader*>(buffer) - 1);
  if (kSanitized) {
    ::operator delete(header.allocation, std::align_val_t{kCacheLine});
  } else if (header.mapped_bytes == 0) {
    ::operator delete(header.allocation);
  } else {
    os::unmap_pages(header.allocation, header.mapped_bytes);
  }
}

}  // namespace tessera
