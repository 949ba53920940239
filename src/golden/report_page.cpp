#include "golden/report_page.hpp"

#include <map>

#include "base/files.hpp"
#include "golden/escapes.hpp"
#include "golden/page_sources.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"
#include "tessera/version.hpp"

namespace tessera {
namespace {

constexpr size_t kMaxChangesOnPage = 100;

// Replaces each {{name}} in one pass, so that nothing in a value is taken for another blank.
std::string filled_in(std::string_view form, const std::map<std::string_view, std::string_view>& values) {
  std::string text;
  for (size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const size_t close = form.find("}}", open);
    text.append(form.substr(0, open)).append(values.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return text.append(form);
}

// Nothing, if there is no content.
std::string html(std::string_view tag, std::string_view classes, const std::string& content) {
  if (content.empty()) return "";
  return filled_in(
      classes.empty() ? "<{{tag}}>{{content}}</{{tag}}>\n" : "<{{tag}} class=\"{{classes}}\">{{content}}</{{tag}}>\n",
      {{"tag", tag}, {"classes", classes}, {"content", content}});
}

std::string html_text(std::string_view tag, std::string_view classes, std::string_view text) {
  return html(tag, classes, markup_text(text));
}

std::string html_badge(SceneStatus status, std::string_view text) {
  return html_text("span", "badge " + std::string(name_of(status)), text);
}

std::string html_changes(const std::vector<ObjectChange>& changes) {
  std::string items;
  for (size_t i = 0; i < std::min(changes.size(), kMaxChangesOnPage); ++i) {
    items += html_text("li", name_of(changes[i].kind), in_words(changes[i]));
  }
  if (changes.size() > kMaxChangesOnPage) {
    items += html_text("li", "", "and " + std::to_string(changes.size() - kMaxChangesOnPage) + " more in results.json");
  }
  return html("ul", "changes", items);
}

std::string html_passes(const SuiteResult& result) {
  std::string rows;
  for (const SceneResult& scene : result.scenes) {
    if (scene.status() != SceneStatus::passed) continue;
    rows += html("tr", "",
                 html_text("th", "", scene.scene.name()) + html_text("td", "", picture_outcome(scene)) +
                     html_text("td", is_exact(scene.tolerances) ? "" : "loose", in_words(scene.tolerances)));
  }
  return rows.empty() ? "" : html("section", "card", html_text("h2", "", "Passed") + html("table", "", rows));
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
    std::string badges, cards;
    for (const SceneStatus status : kSceneStatuses) {
      const size_t count = result_.count(status);
      if (count > 0) badges += html_badge(status, std::to_string(count) + " " + std::string(name_of(status)));
      for (const SceneResult& scene : result_.scenes) {
        if (status != SceneStatus::passed && scene.status() == status) cards += card(scene);
      }
    }
    const std::string program =
        "Tessera " + std::string(version()) + ", pixel revision " + std::to_string(pixel_revision());
    return filled_in(kPageHtml, {{"style", kPageCss},
                                 {"script", kPageJs},
                                 {"summary", markup_text(in_words(result_))},
                                 {"program", markup_text(program)},
                                 {"badges", badges},
                                 {"approve", result_.can_be_approved() ? command("Approve all", nullptr) : ""},
                                 {"sections", cards + html_orphans(result_) + html_passes(result_)}});
  }

 private:
  std::string command(std::string_view label, const SuiteScene* scene) const {
    return html("div", "command",
                html_text("span", "", label) +
                    html_text("code", "", approve_command(options_.golden_shown, options_.report_shown, scene)));
  }

  std::string card(const SceneResult& result) {
    const SceneStatus status = result.status();
    std::string body = html("h2", "", html_badge(status, name_of(status)) + markup_text(result.scene.name()));
    if (result.error) body += html_text("pre", "error", describe(*result.error, "error"));
    body += html_text("p", "outcome", picture_outcome(result));
    if (!is_exact(result.tolerances)) body += html_text("p", "loose", in_words(result.tolerances));
    body += html_changes(result.changes);
    for (const FailedPick& pick : result.failed_picks) body += html_text("p", "pick", in_words(pick));
    for (const std::string& note : result.notes) body += html_text("p", "note", note);

    std::string figures;
    for (const ReportPicture picture : result.pictures) figures += figure(result, picture);
    body += html("div", "pictures", figures);
    if (result.actual_fingerprint) body += command("Approve", &result.scene);
    return html("section", "card", body);
  }

  std::string figure(const SceneResult& result, ReportPicture picture) {
    const std::string path = report_picture_path(result.scene.name(), picture);
    const std::string png = room_ > 0 ? read_file(options_.folder / path) : "";
    const bool fits = room_ > 0 && png.size() <= room_;
    room_ = fits ? room_ - png.size() : 0;
    return filled_in(R"(<figure class="{{kind}}"><figcaption>{{caption}}</figcaption>)"
                     R"(<img alt="{{caption}}" loading="lazy" src="{{source}}"></figure>)",
                     {{"kind", name_of(picture)},
                      {"caption", picture == ReportPicture::diff ? "difference" : name_of(picture)},
                      {"source", fits ? "data:image/png;base64," + base64(png) : url_path(path)}});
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
