#include "base/checksum.hpp"

#include <libdeflate.h>

namespace tessera {

// libdeflate starts afresh when it is given a null pointer, which an empty vector may have.
void Checksum::add_bytes(const void* bytes, size_t count) {
  if (count > 0) crc_ = libdeflate_crc32(crc_, bytes, count);
}

}  // namespace tessera
