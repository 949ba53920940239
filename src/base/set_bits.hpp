#pragma once

#include <bit>
#include <cstdint>

namespace tessera {

/// The places of a word's ones, lowest first: `for (const int lane : SetBits(lanes))`.
template <typename Word = uint32_t>
class SetBits {
 public:
  constexpr SetBits() = default;
  constexpr explicit SetBits(Word word) : word_(word) {}

  constexpr bool empty() const { return word_ == 0; }
  constexpr void add_if(bool wanted, int place) { word_ |= Word{wanted} << place; }

  // It is its own iterator.
  constexpr SetBits begin() const { return *this; }
  constexpr SetBits end() const { return {}; }
  constexpr int operator*() const { return std::countr_zero(word_); }
  constexpr void operator++() { word_ &= word_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  Word word_ = 0;
};

}  // namespace tessera
