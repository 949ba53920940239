// Parsing JSON as people write it: comments and trailing commas are accepted, and a repeated key is not.
#pragma once

#include <string_view>
#include <vector>

#include "scene/json.hpp"

namespace tessera {

/// Fills in the nodes of a document from its text. Throws Error.
void parse_json(JsonDocument& document);

/// The nodes of the value that runs from `offset` to the end of the document's text, and is to stand inside `depth`
/// containers. Throws Error, but leaves repeated keys to `refuse_repeated_keys`.
std::vector<JsonNode> parse_json_value(JsonDocument& document, size_t offset, int depth);

/// Looks at `value` and everything in it.
void refuse_repeated_keys(Json value);

}  // namespace tessera
