#include "golden/report_page.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "golden/escapes.hpp"
#include "golden/markup.hpp"
#include "golden/page_sources.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"
#include "tessera/version.hpp"

namespace tessera {
namespace {

std::string html_badge(SceneStatus status, std::string_view text) {
  return html_text("span", "badge " + std::string(name_of(status)), text);
}

/// The one line that the summary has for a scene.
std::string gist_of(const SceneResult& result) {
  if (result.error) return result.error->message;
  if (!result.causes.empty() || !result.changes.empty()) return diagnosis_lines(result).front();
  if (!result.failed_picks.empty()) return in_words(result.failed_picks.front());
  return picture_outcome(result);
}

/// It links to `card` unless that is empty.
std::string summary_row(const SceneResult& result, const std::string& card) {
  const SceneStatus status = result.status();
  const std::string loose = is_exact(result.tolerances) ? "" : " [" + in_words(result.tolerances) + "]";
  return html_element(card.empty() ? "div" : "a",
                      {{"class", "row"}, {"href", card.empty() ? "" : "#" + card}, {"data-status", name_of(status)}},
                      html_badge(status, name_of(status)) + html_text("span", "name", result.scene.name()) +
                          html_text("span", "gist", gist_of(result) + loose));
}

std::string html_measures(const SceneResult& result) {
  if (!result.difference || !result.difference->comparison.bounds) {
    return html_text("p", "outcome", picture_outcome(result));
  }
  const Comparison& comparison = result.difference->comparison;
  const Rect& area = *comparison.bounds;
  std::string measures;
  const auto add = [&](std::string_view label, const std::string& value) {
    measures += html("div", "", html_text("dt", "", label) + html_text("dd", "", value));
  };
  add("Different pixels", std::to_string(comparison.different_pixels) + " (" +
                              share_in_words(comparison.different_pixels, result.actual_size) + ")");
  add("Area",
      size_in_words({area.width, area.height}) + " at x " + std::to_string(area.x) + ", y " + std::to_string(area.y));
  add("Largest difference", decimal(comparison.max_difference, 3) + " of 255");
  add("PSNR", decimal(comparison.psnr, 2) + " dB");
  if (comparison.ssim) add("SSIM", ssim_in_words(*comparison.ssim));
  if (comparison.antialiased_pixels > 0) add("Antialiased pixels", std::to_string(comparison.antialiased_pixels));
  add("Picture size", size_in_words(result.actual_size));
  return html("dl", "measures", measures);
}

/// CSS that lays an element over `box` of a picture of this size.
std::string css_over(const Rect& box, const glm::ivec2& size) {
  const auto percent = [](int part, int whole) { return decimal(100.0 * part / whole, 4) + "%;"; };
  return "left:" + percent(box.x, size.x) + "top:" + percent(box.y, size.y) + "width:" + percent(box.width, size.x) +
         "height:" + percent(box.height, size.y);
}

/// A place that "next difference" stops at.
std::string html_spot(std::string_view kind, const Rect& box, const glm::ivec2& pixel, const glm::ivec2& size,
                      const std::string& title) {
  return html_element("span",
                      {{"class", "spot " + std::string(kind)},
                       {"style", css_over(box, size)},
                       {"title", title},
                       {"data-x", std::to_string(pixel.x)},
                       {"data-y", std::to_string(pixel.y)}},
                      "");
}

std::string html_spots(const SceneResult& result, const glm::ivec2& size) {
  std::string spots;
  for (const DifferenceRegion& region : result.regions) {
    spots += html_spot("region", region.box, region.first_pixel, size, counted(region.pixels, "different pixel"));
  }
  for (const FailedPick& pick : result.failed_picks) {
    const glm::ivec2 pixel = pick.expected.pixel;
    spots += html_spot("missed", {pixel.x, pixel.y, 1, 1}, pixel, size, in_words(pick));
  }
  return spots;
}

std::string html_orphans(const SuiteResult& result) {
  if (result.orphans.empty()) return "";
  std::string items;
  for (const std::string& orphan : result.orphans) items += html_text("li", "", orphan);
  return html(
      "section", "card",
      html_text("h2", "", "Goldens with no scene") +
          html_text("p", "outcome", result.pruned ? "These were removed." : "A run with --prune removes them.") +
          html("ul", "orphans", items));
}

class PageWriter {
 public:
  PageWriter(const SuiteResult& result, const PageOptions& options)
      : result_(result), options_(options), room_(options.embedded_bytes) {}

  std::string page() {
    std::string badges, rows, passes, cards;
    for (const SceneStatus status : kSceneStatuses) {
      const size_t count = result_.count(status);
      if (count > 0) badges += html_badge(status, std::to_string(count) + " " + std::string(name_of(status)));
      for (const SceneResult& scene : result_.scenes) {
        if (scene.status() != status) continue;
        const std::string id =
            status == SceneStatus::passed ? "" : "scene/" + url_path(scene.scene.path) + shot_of(scene);
        (id.empty() ? passes : rows) += summary_row(scene, id);
        if (!id.empty()) cards += card(scene, id);
      }
    }
    if (!passes.empty()) {
      const std::string count = std::to_string(result_.count(SceneStatus::passed));
      rows += html_element("details", {{"open", rows.empty() ? "open" : ""}},
                           html_text("summary", "", count + " passed") + passes);
    }
    const std::string program =
        "Tessera " + std::string(version()) + ", pixel revision " + std::to_string(pixel_revision());
    return filled_in(kPageHtml, {{"style", kPageCss},
                                 {"script", kPageJs},
                                 {"title", result_.is_of_images ? "Compared images" : "Golden tests"},
                                 {"summary", markup_text(in_words(result_))},
                                 {"program", markup_text(program)},
                                 {"badges", badges},
                                 {"rows", rows},
                                 {"approve", result_.can_be_approved() ? approval() : ""},
                                 {"sections", cards + html_orphans(result_)}});
  }

 private:
  static std::string shot_of(const SceneResult& result) {
    return result.scene.shot.empty() ? "" : ":" + url_path(result.scene.shot);
  }

  std::string command(std::string_view label, const std::string& filter) const {
    return html("div", "command",
                html_text("span", "", label) +
                    html_text("code", "", approve_command(options_.golden_shown, options_.report_shown) + filter));
  }

  std::string approval() const {
    const std::string where =
        "Run it in your checkout, in the folder that the tests were run from, so that the goldens "
        "are in \"" +
        options_.golden_shown +
        "\". If this report came from CI, first unpack it "
        "there as \"" +
        options_.report_shown + "\". Nothing is drawn again.";
    return html_element("section", {{"class", "card"}, {"id", "approval"}},
                        command("Approve all", "") + html_text("p", "hint", where));
  }

  std::string card(const SceneResult& result, const std::string& id) {
    const SceneStatus status = result.status();
    std::string body =
        html("h2", "", html_badge(status, name_of(status)) + html_text("span", "name", result.scene.name()));
    if (result.error) body += html_text("pre", "error", describe(*result.error, "error"));
    std::string causes;
    for (const std::string& line : diagnosis_lines(result)) causes += html_text("li", "", line);
    body += html("ul", "causes", causes);
    for (const FailedPick& pick : result.failed_picks) body += html_text("p", "pick", in_words(pick));
    for (const std::string& remark : remarks_on(result)) body += html_text("p", "note", remark);
    body += html_measures(result);
    if (!is_exact(result.tolerances)) body += html_text("p", "loose", "Tolerances: " + in_words(result.tolerances));

    const glm::ivec2 size = glm::max(glm::max(result.actual_size, result.expected_size), 1);
    std::string figures;
    for (const ReportPicture picture : result.pictures) figures += figure(result, picture, size);
    body += html("div", "pictures", figures);
    const std::string filter = result.actual_fingerprint ? filter_flag(result.scene) : "";
    if (!filter.empty()) body += command("Approve", filter);
    return html_element("section",
                        {{"class", "card scene"},
                         {"id", id},
                         {"tabindex", "-1"},
                         {"style", "--width:" + std::to_string(size.x) + ";--height:" + std::to_string(size.y)},
                         {"data-filter", filter}},
                        body);
  }

  // A card's pictures lie in frames of one size, which have their height before any picture is loaded.
  std::string figure(const SceneResult& result, ReportPicture picture, const glm::ivec2& frame) {
    const std::string path = report_picture_path(result.scene.name(), picture);
    const std::string png = room_ > 0 ? read_file(options_.folder / path) : "";
    const bool fits = room_ > 0 && png.size() <= room_;
    room_ = fits ? room_ - png.size() : 0;
    const glm::ivec2 size = std::array{result.expected_size, result.actual_size, frame}[static_cast<size_t>(picture)];
    return filled_in(
        R"(<figure class="{{kind}}"><figcaption>{{caption}}</figcaption><div class="frame">)"
        R"(<img alt="{{caption}}" loading="lazy" style="{{place}}" src="{{source}}">{{spots}}</div></figure>)",
        {{"kind", name_of(picture)},
         {"caption", picture == ReportPicture::diff ? "difference" : name_of(picture)},
         {"place", css_over({0, 0, size.x, size.y}, frame)},
         {"source", fits ? "data:image/png;base64," + base64(png) : url_path(path)},
         {"spots", html_spots(result, frame)}});
  }

  const SuiteResult& result_;
  const PageOptions& options_;
  size_t room_;
};

}  // namespace

std::string report_page(const SuiteResult& result, const PageOptions& options) {
  return PageWriter(result, options).page();
}

}  // namespace tessera
