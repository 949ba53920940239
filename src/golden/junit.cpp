#include "golden/junit.hpp"

#include "golden/escapes.hpp"
#include "golden/wording.hpp"

namespace tessera {
namespace {

std::string xml_attribute(std::string_view name, std::string_view value) {
  return " " + std::string(name) + "=\"" + markup_text(value) + "\"";
}

std::string junit_problem(const SceneResult& result) {
  std::vector<std::string> lines = findings_of(result);
  // The first line is the message. It names the cause or the pick if it can.
  const bool is_named = !result.causes.empty() || !result.changes.empty() || !result.failed_picks.empty();
  const std::string outcome = picture_outcome(result);
  if (!outcome.empty()) lines.insert(is_named ? lines.end() : lines.begin(), outcome);
  if (result.error) lines.insert(lines.begin(), describe(*result.error, "error"));

  const std::string element = result.error ? "error" : "failure";
  std::string xml = "      <" + element + xml_attribute("type", name_of(result.status())) +
                    xml_attribute("message", lines.front()) + ">";
  for (const std::string& line : lines) xml += markup_text(line) + "\n";
  return xml + "</" + element + ">\n";
}

std::string junit_case(const SceneResult& result) {
  std::string body = is_failure(result.status()) ? junit_problem(result) : "";
  if (!is_exact(result.tolerances))
    body += "      <system-out>" + markup_text(in_words(result.tolerances)) + "</system-out>\n";
  return "    <testcase" + xml_attribute("classname", "tessera") + xml_attribute("name", result.scene.name()) +
         xml_attribute("time", decimal(result.seconds, 3)) +
         (body.empty() ? "/>\n" : ">\n" + body + "    </testcase>\n");
}

}  // namespace

std::string junit_xml(const SuiteResult& result) {
  std::string cases;
  double seconds = 0;
  for (const SceneResult& scene : result.scenes) {
    cases += junit_case(scene);
    seconds += scene.seconds;
  }
  const size_t failures = result.count(SceneStatus::failed) + result.count(SceneStatus::missing);
  const std::string totals = xml_attribute("name", "tessera") +
                             xml_attribute("tests", std::to_string(result.scenes.size())) +
                             xml_attribute("failures", std::to_string(failures)) +
                             xml_attribute("errors", std::to_string(result.count(SceneStatus::broken))) +
                             xml_attribute("time", decimal(seconds, 3));
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals + ">\n  <testsuite" + totals + ">\n" +
         cases + "  </testsuite>\n</testsuites>\n";
}

}  // namespace tessera
