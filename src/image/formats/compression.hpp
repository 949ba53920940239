// The ways of compressing bytes that several formats share. Each fills `out`, or throws Error with no place.
#pragma once

#include <span>
#include <string_view>

namespace tessera {

/// PackBits: a count, then that many bytes or one to repeat. Takes what it reads off `packed`.
void unpack_bits(std::string_view& packed, std::span<char> out);

/// TIFF's LZW (TIFF 6.0, section 13).
void unpack_lzw(std::string_view packed, std::span<char> out);

/// A zlib stream, which may end before `out` does. Returns how many bytes it held.
size_t inflate_zlib(std::string_view packed, std::span<char> out);

}  // namespace tessera
