#include "cli/batch.hpp"

#include <algorithm>
#include <cassert>

#include "base/thread_pool.hpp"

namespace tessera::cli {
namespace {

// The arguments and then the lines of the list. All become the context's input files.
std::vector<BatchInput> inputs_of(const BatchRequest& request, Context& context) {
  std::vector<std::string> arguments = request.arguments;
  const std::optional<std::string>& list = request.list;
  if (list) {
    context.input_files().add(*list);
    const std::vector<std::string> lines = lines_of_list(*list);
    arguments.insert(arguments.end(), lines.begin(), lines.end());
    if (arguments.empty()) throw Error({.file = *list}, "the list of inputs is empty");
  }
  if (arguments.empty()) throw Error("INPUT is missing; see \"tessera render --help\"");
  if (std::ranges::count(arguments, "-") > (list == "-" ? 0 : 1)) throw Error("standard input can be read only once");

  std::vector<BatchInput> inputs = find_batch_inputs(arguments, context.assets().extensions());
  for (const BatchInput& input : inputs) context.input_files().add(input.file);
  return inputs;
}

}  // namespace

FramePlan BatchRequest::frame_plan(const Scene& loaded) const {
  const bool advances = frames || (turntable && (fps || loaded.time));
  return {frame_count(), turntable, advances ? std::optional(fps.value_or(kDefaultFps)) : std::nullopt};
}

Batch::Batch(const BatchRequest& request, Context& context)
    : request_(request),
      inputs_(inputs_of(request, context)),
      scenes_(inputs_, request.scene, context),
      frame_count_(request.frame_count()) {
  std::vector<std::vector<std::string>> cameras(inputs_.size());
  if (request.all_cameras) {
    context.threads()->for_each(inputs_.size(), [&](size_t input, int /*worker*/) {
      if (!is_bare_model(input)) cameras[input] = camera_names(scenes_.open(input)->get().scene);
    });
  }
  for (size_t input = 0; input < inputs_.size(); ++input) {
    if (cameras[input].empty()) cameras[input] = {request.scene.camera_name().value_or("default")};
    for (std::string& camera : cameras[input]) viewpoints_.push_back({input, std::move(camera)});
  }
  delivery_ = choose_delivery();
  if (delivery_ == Delivery::film && group_count() == 1 && request.shard.count > 1) {
    throw Error({.file = files(0)[0].string()},
                "--shard cannot split a film; put {frame} in the name, and join the frames afterwards");
  }
}

Delivery Batch::choose_delivery() const {
  if (frame_count_ == 1 || !request_.outputs.has_picture()) return Delivery::files;
  if (request_.outputs.uses_standard_output()) return Delivery::stream;
  const std::filesystem::path file = request_.outputs.picture_file(picture(0).fields);
  const bool is_shared = file == request_.outputs.picture_file(picture(1).fields);
  return is_shared && is_film_name(file) ? Delivery::film : Delivery::files;
}

Picture Batch::picture(size_t number) const {
  assert(number < size());
  const size_t viewpoint = number / frame_count_;
  const auto& [input, camera] = viewpoints_[viewpoint];
  return {input,
          viewpoint,
          {inputs_[input].path, camera, static_cast<int>(number % frame_count_)},
          (number + 1) % group_size() == 0};
}

std::vector<std::filesystem::path> Batch::files(size_t number) const {
  return request_.outputs.files(picture(number).fields);
}

bool Batch::is_bare_model(size_t input) const {
  return inputs_[input].is_model && request_.scene.load_options().edits.empty();
}

}  // namespace tessera::cli
