#include "tessera/version.hpp"

namespace tessera {

std::string_view version() { return TESSERA_VERSION; }

int pixel_revision() { return 1; }

}  // namespace tessera
