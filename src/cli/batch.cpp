#include "cli/batch.hpp"

#include <algorithm>
#include <cassert>
#include <climits>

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
  const bool advances = gives_times() || (turntable && loaded.time);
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
  for (const glm::ivec2& size : request.sizes)
    size_names_.push_back(std::to_string(size.x) + "x" + std::to_string(size.y));
  if (size_names_.empty()) size_names_.emplace_back();
  for (size_t input = 0; input < inputs_.size(); ++input) {
    for (const NamedView& view : request.views) cameras[input].push_back(view.name);
    if (cameras[input].empty()) cameras[input] = {request.scene.camera_name().value_or("default")};
    for (size_t camera = 0; camera < cameras[input].size(); ++camera) {
      for (size_t size = 0; size < size_names_.size(); ++size)
        viewpoints_.push_back({input, camera, size, cameras[input][camera]});
    }
  }
  delivery_ = choose_delivery();
  if (delivery_ == Delivery::film && group_count() == 1 && request.shard.count > 1) {
    throw Error({.file = files(0)[0].string()},
                "--shard cannot split a film; put {frame} in the name, and join the frames afterwards");
  }
}

Delivery Batch::choose_delivery() const {
  if (request_.sheet) return Delivery::sheets;
  if (frame_count_ == 1 || !request_.outputs.has_picture()) return Delivery::files;
  if (request_.outputs.uses_standard_output()) return Delivery::stream;
  const std::filesystem::path file = request_.outputs.picture_file(picture(0).fields);
  const bool is_shared = file == request_.outputs.picture_file(picture(1).fields);
  return is_shared && is_film_name(file) ? Delivery::film : Delivery::files;
}

Picture Batch::picture(size_t number) const {
  assert(number < size());
  const size_t viewpoint = number / frame_count_;
  const Viewpoint& from = viewpoints_[viewpoint];
  return {.number = number,
          .input = from.input,
          .camera = from.camera,
          .size = from.size,
          .viewpoint = viewpoint,
          .fields = {.path = inputs_[from.input].path,
                     .camera = from.camera_name,
                     .frame = static_cast<int>(number % frame_count_),
                     .size = size_names_[from.size],
                     .sheet = request_.sheet ? static_cast<int>(number / group_size()) : 0},
          .ends_group = (number + 1) % group_size() == 0 || number + 1 == size()};
}

// A sheet is named after its first picture.
std::vector<std::filesystem::path> Batch::files(size_t number) const {
  std::vector<std::filesystem::path> files = request_.outputs.files(picture(number).fields);
  if (request_.sheet) files[0] = request_.outputs.picture_file(picture(number - number % group_size()).fields);
  return files;
}

size_t Batch::group_size() const {
  if (request_.sheet) return static_cast<size_t>(grid().x) * grid().y;
  return delivery_ == Delivery::film ? frame_count_ : 1;
}

PictureGroup Batch::group(size_t index) const {
  const size_t first = index * group_size();
  return {first, std::min(group_size(), size() - first)};
}

glm::ivec2 Batch::grid() const {
  const glm::ivec2 asked = *request_.sheet;
  const size_t rows_needed = (size() + asked.x - 1) / asked.x;
  return {asked.x, asked.y > 0 ? asked.y : static_cast<int>(std::min<size_t>(rows_needed, INT_MAX))};
}

bool Batch::continues_file(size_t number) const {
  return number % (delivery_ == Delivery::stream ? frame_count_ : group_size()) != 0;
}

bool Batch::is_bare_model(size_t input) const {
  return inputs_[input].is_model && request_.scene.load_options().edits.empty();
}

}  // namespace tessera::cli
