#include "golden/results_file.hpp"

#include <array>
#include <fstream>

#include "base/text.hpp"
#include "golden/escapes.hpp"
#include "golden/wording.hpp"
#include "tessera/version.hpp"

namespace tessera {
namespace {

constexpr std::string_view kResultsFormat = "tessera-test-results";

JsonArray rect_json(const Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

std::string percent_text(double amount) { return number_text(amount + 0.0) + "%"; }

// Programs know `changes` with four words. The finer ones are in `causes`.
JsonObject change_json(const ObjectChange& change) {
  ChangeKind kind = change.kind;
  if (kind == ChangeKind::changed_shape) kind = ChangeKind::moved;
  if (kind == ChangeKind::changed) kind = ChangeKind::changed_colour;
  return {{"object", change.object}, {"change", name_of(kind)}, {"pixels", change.pixels}};
}

JsonObject key_change_json(const KeyChange& change) {
  return {{"key", change.key}, {"was", change.was}, {"is", change.is}};
}

JsonObject cause_json(const Cause& cause) {
  return {{"kind", cause.kind},
          {"name", cause.name.empty() ? JsonValue() : JsonValue(cause.name)},
          {"change", name_of(cause.change)},
          {"keys", json_array(cause.keys, key_change_json)},
          {"objects", cause.objects}};
}

JsonObject effect_json(const Effect& effect) { return {{"object", effect.object}, {"pixels", effect.pixels}}; }

JsonObject region_json(const DifferenceRegion& region) {
  return {{"bounds", rect_json(region.box)}, {"pixels", region.pixels}};
}

JsonObject failed_pick_json(const FailedPick& pick) {
  return {{"pixel", pick.expected.pixel}, {"expected", pick.expected.object}, {"found", pick.found}};
}

JsonObject results_head(bool finished) {
  return {{"format", kResultsFormat}, {"version", kResultsVersion}, {"finished", finished}};
}

}  // namespace

std::string report_picture_path(const std::string& scene_name, ReportPicture picture) {
  return std::string(kPicturesFolder) + "/" + scene_name + "." + std::string(name_of(picture)) + ".png";
}

JsonObject tolerances_json(const Tolerances& tolerances) {
  const PixelBudget& budget = tolerances.max_pixels;
  return {{"tolerance", tolerances.levels},
          {"max_pixels", budget.percent ? JsonValue(percent_text(budget.amount)) : JsonValue(budget.amount)},
          {"ignore", json_array(tolerances.ignore, rect_json)},
          {"min_ssim", tolerances.min_ssim},
          {"ignore_antialiasing", tolerances.ignore_antialiasing}};
}

JsonObject difference_json(const Difference& difference) {
  const Comparison& comparison = difference.comparison;
  const auto measured = [&](const JsonValue& value) { return comparison.same_size ? value : JsonValue(); };
  return {{"match", comparison.match},
          {"different_pixels", measured(comparison.different_pixels)},
          {"max_difference", measured(comparison.max_difference)},
          {"psnr", measured(comparison.psnr)},
          {"ssim", comparison.ssim},
          {"bounds", comparison.bounds ? JsonValue(rect_json(*comparison.bounds)) : JsonValue()},
          {"actual_size", difference.actual_size},
          {"expected_size", difference.expected_size},
          {"antialiased_pixels", measured(comparison.antialiased_pixels)}};
}

JsonObject scene_result_json(const SceneResult& result) {
  const std::string name = result.scene.name();
  const JsonValue shot = result.scene.shot.empty() ? JsonValue() : JsonValue(result.scene.shot);
  JsonObject pictures;
  for (const ReportPicture picture : result.pictures)
    pictures.add(name_of(picture), report_picture_path(name, picture));

  JsonObject json{{"name", name},
                  {"scene", result.scene.path},
                  {"golden", result.scene.golden()},
                  {"status", name_of(result.status())},
                  {"error", result.error ? JsonValue(describe(*result.error, "error")) : JsonValue()},
                  {"tolerances", tolerances_json(result.tolerances)},
                  {"comparison", result.difference ? JsonValue(difference_json(*result.difference)) : JsonValue()},
                  {"changes", json_array(result.changes, change_json)},
                  {"failed_picks", json_array(result.failed_picks, failed_pick_json)},
                  {"notes", result.notes},
                  {"pictures", pictures},
                  {"shot", shot},
                  {"golden_written", result.golden_written},
                  {"causes", json_array(result.causes, cause_json)},
                  {"effects", json_array(result.effects, effect_json)},
                  {"regions", json_array(result.regions, region_json)}};
  // A file's name may be any bytes, which a JSON string can't hold, so approving goes by a percent-encoded copy.
  if (result.actual_fingerprint) {
    JsonObject approval{{"scene", url_path(result.scene.path)},
                        {"golden_was", result.golden_fingerprint},
                        {"actual_is", result.actual_fingerprint}};
    if (!result.scene.shot.empty()) approval.add("shot", shot);
    json.add("approval", approval);
  }
  return json;
}

JsonObject results_json(const SuiteResult& result) {
  JsonObject counts;
  for (const SceneStatus status : kSceneStatuses) counts.add(name_of(status), result.count(status));
  return results_head(true)
      .add("tessera", version())
      .add("pixel_revision", pixel_revision())
      .add("passed", result.passed())
      .add("counts", counts)
      .add("scenes", json_array(result.scenes, scene_result_json))
      .add("orphans", result.orphans)
      .add("pruned", result.pruned);
}

JsonObject unfinished_results_json() { return results_head(false); }

bool is_results_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) return false;
  std::array<char, 64> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()).find(JsonValue(kResultsFormat).text()) != std::string_view::npos;
}

}  // namespace tessera
