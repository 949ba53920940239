#pragma once

#include <string_view>

namespace tessera {

/// Whether all of `text` matches `pattern`, in which `*` is any run of characters (slashes too), `?` is one character,
/// `[a-c]` is one of a set and `[!a-c]` one outside it. Letter case counts. Any text also matches itself, so a name
/// such as `wheel[2]` needs no escapes. The time is at most the product of the two lengths.
bool glob_matches(std::string_view pattern, std::string_view text);

}  // namespace tessera
