// What is done about each extension: it is read, skipped with or without a warning, or refused.
#pragma once

#include <string_view>

#include "loaders/gltf/json.hpp"

namespace tessera::gltf {

bool is_required(const Value& root, std::string_view extension);

/// Throws Error if the file requires an extension without which it cannot be read.
void check_required_extensions(const Value& root);

/// For a texture that is drawn and has no image that can be read. Throws Error if the file requires the one that it
/// has.
void check_required_image(const Value& root, const Value& texture);

/// Warns of each extension of `item`, which is drawn, that may change its look and is not supported.
void warn_of_skipped_extensions(const Value& item);

}  // namespace tessera::gltf
