#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace tessera::gltf {

/// Parses a glTF's JSON, and throws Error unless it is version 2, requires no extension that isn't supported, and has
/// a value of the right type and range for each member that is going to be used.
nlohmann::json parse_checked_json(std::string_view text);

}  // namespace tessera::gltf
