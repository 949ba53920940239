#include "cli/tolerance_flags.hpp"

#include <climits>

#include "cli/values.hpp"

namespace tessera::cli {
namespace {

PixelBudget parse_pixel_budget(std::string_view text) {
  if (text.ends_with('%')) return {parse_real(text.substr(0, text.size() - 1), 0, 100), true};
  return {static_cast<double>(parse_integer(text, 0, INT_MAX)), false};
}

}  // namespace

void declare_tolerances(Flags& flags, Tolerances& tolerances) {
  flags.section("Tolerances (default: none)");
  flags.option("--tolerance", "N", "Levels out of 255 that a channel may differ by",
               [&](const std::string& value) { tolerances.levels = parse_real(value, 0, 255); });
  flags.option("--max-pixels", "N|N%", "Pixels that may differ by more than that",
               [&](const std::string& value) { tolerances.max_pixels = parse_pixel_budget(value); });
  flags.repeatable("--ignore", "X,Y,W,H", "A rectangle whose pixels count as equal",
                   [&](const std::string& value) { tolerances.ignore.push_back(parse_rect(value)); });
  flags.option("--min-ssim", "S", "Judge by structural similarity, up to 1, in place of pixel counts",
               [&](const std::string& value) { tolerances.min_ssim = parse_real(value, 0, 1); });
  flags.toggle("--ignore-antialiasing", "Let pixels differ by how an edge was sampled", tolerances.ignore_antialiasing);
}

}  // namespace tessera::cli
