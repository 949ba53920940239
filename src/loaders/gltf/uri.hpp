// The URIs by which a glTF names its buffers and images.
#pragma once

#include <string>
#include <string_view>

#include "tessera/assets.hpp"

namespace tessera::gltf {

bool is_data_uri(std::string_view uri);
/// Throws Error at `place` if the data is badly encoded.
std::string data_of_uri(std::string_view uri, const Place& place);

/// The name to ask `source` for: without its percent escapes, unless a file is really named with them.
std::string file_of_uri(std::string_view uri, const ModelSource& source, const Place& place);

}  // namespace tessera::gltf
