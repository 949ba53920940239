#include <doctest/doctest.h>

#include "base/glob.hpp"
#include "golden/escapes.hpp"
#include "golden/relative_paths.hpp"
#include "golden/report_page.hpp"
#include "support/scratch_folder.hpp"

namespace tessera {
namespace {

TEST_CASE("base64 gives the test vectors of RFC 4648") {
  CHECK(base64("").empty());
  CHECK(base64("f") == "Zg==");
  CHECK(base64("fo") == "Zm8=");
  CHECK(base64("foobar") == "Zm9vYmFy");
  CHECK(base64("\xFF\xFE\xFD") == "//79");
}

TEST_CASE("any bytes survive a URL") {
  std::string bytes = "%41%";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  CHECK(from_url_path(url_path(bytes)) == bytes);
  CHECK(url_path("a b/c#?.png") == "a%20b/c%23%3F.png");
}

TEST_CASE("a literal glob matches its own text only") {
  CHECK(glob_matches(literal_glob("a*[b]?"), "a*[b]?"));
  CHECK_FALSE(glob_matches(literal_glob("a*"), "ab"));
  CHECK_FALSE(glob_matches(literal_glob("[a]?"), "ab"));
}

TEST_CASE("paths in a report are relative") {
  const std::filesystem::path here = std::filesystem::current_path();
  const RelativePaths relative(
      {.inputs = {"/far/away/scenes/"}, .root = "/far/away/scenes/", .golden = here / "tests/golden"});
  CHECK(relative.of(here / "tests/golden/a.png") == "tests/golden/a.png");
  CHECK(relative.of(here) == ".");
  CHECK(relative.of("../given/so") == "../given/so");
  CHECK(relative.of("/far/away/scenes") == "scenes");
  CHECK(relative.of("/far/away/models/a.obj") == "models/a.obj");
  CHECK(relative.of("/unrelated/a.obj") == "a.obj");
  const Diagnostic error =
      relative.of(Diagnostic{{"/far/away/scenes/a.json"}, "at /objects/0, no \"/far/away/scenes/b.png\""});
  CHECK(describe(error, "error") == "scenes/a.json: error: at /objects/0, no \"scenes/b.png\"");
}

TEST_CASE("a page links to the pictures that it has no room for") {
  const test::ScratchFolder folder;
  SuiteResult result;
  for (const std::string name : {"a", "b #"}) {
    folder.write("pictures/" + name + ".actual.png", "foobar");
    result.scenes.push_back({.scene = {.path = name + ".json"}, .pictures = {ReportPicture::actual}});
  }
  const std::string page = report_page(result, {.folder = folder.path(), .embedded_bytes = 11});
  CHECK(page.find("src=\"data:image/png;base64,Zm9vYmFy\"") != std::string::npos);
  CHECK(page.find("src=\"pictures/b%20%23.actual.png\"") != std::string::npos);
}

}  // namespace
}  // namespace tessera
