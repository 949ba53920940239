// A deflate compressor for filtered pixels. libdeflate cannot share one stream between threads, and spends most of its
// time looking for repeats that a rendered picture hardly has. This one knows only runs of zeros and a Huffman code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessera {

/// The room that `deflate_piece` needs for `size` bytes.
constexpr size_t deflate_piece_bound(size_t size) { return 2 * size + 256; }

/// Writes whole blocks that end on a byte boundary and refer to nothing before them, so that pieces can be made
/// separately and joined. Returns the end of what it wrote.
char* deflate_piece(std::span<const uint8_t> bytes, bool is_last, char* out);

/// The Adler-32 checksum of two pieces joined, from their own.
uint32_t join_adler32(uint32_t first, uint32_t second, size_t second_size);

}  // namespace tessera
