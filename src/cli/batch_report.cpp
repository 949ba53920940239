#include "cli/batch_report.hpp"

#include <cassert>
#include <utility>

#include "cli/console.hpp"

namespace tessera::cli {

BatchReport::BatchReport(const Batch& batch, const Context& context, size_t pictures_to_draw)
    : batch_(batch), context_(context), progress_(pictures_to_draw, context.quiet()) {}

void BatchReport::add(const PictureResult& result) {
  assert(result.picture.input >= latest_input_);
  ++(result.error ? failed_ : result.skipped ? skipped_ : drawn_);
  if (std::exchange(latest_input_, result.picture.input) != result.picture.input) printed_.clear();
  const auto is_new = [&](const Diagnostic& diagnostic) { return printed_.insert(describe(diagnostic, "")).second; };
  for (const Diagnostic& warning : result.warnings) {
    if (!context_.quiet() && is_new(warning)) print_warning(warning);
  }
  if (result.error && is_new(*result.error)) print_error(*result.error);
  if (context_.json()) print_json(result_json(result));
  if (!result.skipped) progress_.advance();
}

JsonValue BatchReport::result_json(const PictureResult& result) const {
  const BatchRequest& request = batch_.request();
  const NameFields& fields = result.picture.fields;
  JsonObject json{{"input", batch_.inputs()[result.picture.input].file}};
  if (request.has_cameras()) json.add("camera", fields.camera);
  if (!request.sizes.empty()) json.add("size", fields.size);
  if (request.has_frames()) json.add("frame", fields.frame);
  if (result.time) json.add("time", *result.time);
  json.add("outputs", json_array(batch_.files(result.picture.number), [](const auto& file) { return file.string(); }));
  json.add("status", result.error ? "error" : result.skipped ? "skipped" : "ok");
  json.add("errors", result.error ? JsonArray{describe(*result.error, "error")} : JsonArray{});
  json.add("warnings", json_array(result.warnings, [](const auto& warning) { return describe(warning, "warning"); }));
  return json;
}

size_t BatchReport::finish() const {
  if (context_.quiet()) return failed_;
  const bool watched = is_terminal(Stream::err) && !context_.json();
  if (batch_.size() > 1 && (watched || failed_ > 0)) {
    print_note(std::to_string(drawn_) + " drawn, " + std::to_string(skipped_) + " skipped, " + std::to_string(failed_) +
               " failed");
  } else if (watched && drawn_ == 1 && !batch_.request().outputs.uses_standard_output()) {
    for (const std::filesystem::path& file : batch_.files(0)) print_note("wrote " + file.string());
  }
  return failed_;
}

}  // namespace tessera::cli
