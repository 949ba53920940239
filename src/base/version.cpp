#include "tessera/version.hpp"

#define TESSERA_SPELT(number) #number
#define TESSERA_DOTTED(major, minor, patch) TESSERA_SPELT(major) "." TESSERA_SPELT(minor) "." TESSERA_SPELT(patch)

namespace tessera {

std::string_view version() {
  return TESSERA_DOTTED(TESSERA_VERSION_MAJOR, TESSERA_VERSION_MINOR, TESSERA_VERSION_PATCH);
}

int pixel_revision() { return 2; }

}  // namespace tessera
