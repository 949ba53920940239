// Large buffers. Faulting their pages in can cost more than filling them, so these ask for huge pages and leave the
// first touch to whichever thread fills them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

namespace tessera {

/// Zeroed memory aligned to a cache line, for `release_buffer`. Throws std::bad_alloc.
void* allocate_buffer(size_t bytes);
void release_buffer(void* buffer);

/// A fixed number of plain values that start as zero bytes.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) : data_(static_cast<T*>(allocate_buffer(size * sizeof(T)))), size_(size) {}
  Buffer(Buffer&& other) noexcept : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~Buffer() = default;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  struct Release {
    void operator()(T* data) const { release_buffer(data); }
  };

  std::unique_ptr<T, Release> data_;
  size_t size_ = 0;
};

}  // namespace tessera
