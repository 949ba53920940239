#pragma once

#include <string>

#include "golden/results.hpp"

namespace tessera {

/// A test case for each scene, in the XML that CI services read. A broken scene is an error, not a failure.
std::string junit_xml(const SuiteResult& result);

}  // namespace tessera
