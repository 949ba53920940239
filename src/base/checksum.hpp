// A CRC-32 of values, to tell one version of something from another. It guards against accidents, not against forgery.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

namespace tessera {

class Checksum {
 public:
  uint32_t value() const { return crc_; }

  /// Each value must be free of padding.
  template <typename... T>
  void add(const T&... values) {
    (add_one(values), ...);
  }
  void add_bytes(const void* bytes, size_t count);

 private:
  template <typename T>
  void add_one(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    add_bytes(&value, sizeof value);
  }
  template <typename T>
  void add_one(const std::optional<T>& value) {
    add_one(value.has_value());
    if (value) add_one(*value);
  }
  void add_one(const std::string& text) { add_bytes(text.c_str(), text.size() + 1); }

  uint32_t crc_ = 0;
};

}  // namespace tessera
