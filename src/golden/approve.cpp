#include "golden/approve.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "golden/escapes.hpp"
#include "golden/golden_file.hpp"
#include "golden/results_file.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// A report comes from CI, and so perhaps from a stranger's branch.
bool stays_below_root(const std::string& text) {
  const fs::path path = text;
  return path.is_relative() && path.has_filename() && text.find('\0') == std::string::npos &&
         std::none_of(path.begin(), path.end(), [](const fs::path& part) { return part == ".." || part == "."; });
}

Offer offer_from(const nlohmann::json& approval, const fs::path& report) {
  Offer offer{
      .report = report,
      .scene = {.path = from_url_path(approval.at("scene").get<std::string>()), .shot = approval.value("shot", "")},
      .actual_fingerprint = approval.at("actual_is").get<std::string>()};
  if (const nlohmann::json& was = approval.at("golden_was"); !was.is_null())
    offer.golden_fingerprint = was.get<std::string>();
  for (const std::string& path : {offer.scene.path, offer.scene.golden()}) {
    if (stays_below_root(path)) continue;
    throw Error({(report / kResultsFile).string()},
                "the path " + quoted(path) + " would lead out of the golden folder");
  }
  return offer;
}

std::string read_offered_picture(const Offer& offer) {
  const fs::path file = offer.report / report_picture_path(offer.scene.name(), ReportPicture::actual);
  if (!would_be_inside(file, offer.report))
    throw Error({file.string()}, "not approved: a link leads out of the report");
  std::string bytes = read_file(file);
  if (file_fingerprint(bytes) != offer.actual_fingerprint || !find_id_chunk(bytes)) {
    throw Error({file.string()}, "not approved: it is not the picture that the run wrote; fetch the report again");
  }
  return bytes;
}

}  // namespace

std::vector<Offer> read_offers(const fs::path& report) {
  const fs::path file = report / kResultsFile;
  if (!is_results_file(file)) {
    throw Error({report.string()},
                "no report here; --approve takes a folder that --report wrote, with its results.json");
  }
  try {
    const nlohmann::json results = nlohmann::json::parse(read_file(file));
    if (results.at("version") != kResultsVersion) {
      throw Error({file.string()},
                  "the report is in another release's format; approve it with the release that wrote it");
    }
    if (!results.at("finished").get<bool>())
      throw Error({file.string()}, "the run did not finish; run the tests again");
    std::vector<Offer> offers;
    for (const nlohmann::json& scene : results.at("scenes")) {
      if (scene.contains("approval")) offers.push_back(offer_from(scene.at("approval"), report));
    }
    return offers;
  } catch (const nlohmann::json::exception&) {
    throw Error({file.string()}, "the file is damaged; fetch the report again");
  }
}

bool is_among_inputs(const SuiteScene& scene, const SuitePaths& paths) {
  return paths.inputs.empty() || std::ranges::any_of(paths.inputs, [&](const fs::path& input) {
           std::error_code ignored;
           // With no --root a folder is its own root, whether or not it is on this machine.
           if (!paths.root && !input.has_extension() && !exists(input, ignored)) return true;
           return path_below(scene.path, paths.below_root(input)).has_value();
         });
}

bool approve(const Offer& offer, const fs::path& golden_folder) {
  const fs::path golden = golden_folder / offer.scene.golden();
  std::error_code ignored;
  const bool is_dangling = is_symlink(golden, ignored) && !exists(golden, ignored);
  if (is_dangling || !would_be_inside(golden, golden_folder)) {
    throw Error({golden.string()}, "not approved: a link leads out of the golden folder");
  }
  const std::string actual = read_offered_picture(offer);
  const std::optional<std::string> current = read_golden(golden);
  if (current == actual) return false;
  if ((current ? std::optional(file_fingerprint(*current)) : std::nullopt) != offer.golden_fingerprint) {
    throw Error({golden.string()},
                "not approved: the golden has changed since the report was made; run the tests again");
  }
  write_file(golden, actual);
  return true;
}

}  // namespace tessera
