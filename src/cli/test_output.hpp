// What `tessera test` prints for people.
#pragma once

#include <string_view>

#include "cli/console.hpp"
#include "golden/results.hpp"

namespace tessera::cli {

/// A line of `text` after a coloured word such as "approved", in line with the scenes' results.
void print_labelled(std::string_view label, Style style, std::string_view text);

/// If `quiet`, a scene that passed with no tolerance is left out.
void print_scene_result(const SceneResult& result, bool quiet);

/// The orphans, the totals and what to do next.
void print_suite_summary(const SuiteResult& result, const SuitePaths& paths, bool quiet);

}  // namespace tessera::cli
