#include <algorithm>

#include "base/os.hpp"
#include "base/thread_pool.hpp"

namespace tessera {

int usable_processors() {
  const int allowed = os::allowed_processors();
  return std::max(1, std::min(allowed, os::processor_quota().value_or(allowed)));
}

}  // namespace tessera
