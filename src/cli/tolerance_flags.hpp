// The flags that loosen a comparison.
#pragma once

#include "cli/flags.hpp"
#include "tessera/compare.hpp"

namespace tessera::cli {

void declare_tolerances(Flags& flags, Tolerances& tolerances);

}  // namespace tessera::cli
