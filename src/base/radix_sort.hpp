#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tessera {

/// Sorts fewer than 65,536 words whose low halves rise. Comparisons would mispredict half of their branches, so all but
/// a few words are sorted a byte at a time.
inline void sort_by_high_half(std::vector<uint32_t>& words, std::vector<uint32_t>& spare) {
  constexpr size_t kMostCompared = 16;
  assert(words.size() <= UINT16_MAX);
  if (words.size() <= kMostCompared) return std::sort(words.begin(), words.end());
  spare.resize(words.size());
  for (const int shift : {16, 24}) {
    std::array<uint16_t, 256> starts{};
    for (const uint32_t word : words) ++starts[word >> shift & 0xff];
    if (starts[words[0] >> shift & 0xff] == words.size()) continue;
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint16_t{0});
    for (const uint32_t word : words) spare[starts[word >> shift & 0xff]++] = word;
    words.swap(spare);
  }
}

}  // namespace tessera
