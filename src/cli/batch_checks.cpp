#include "cli/batch_checks.hpp"

#include <algorithm>
#include <compare>
#include <functional>
#include <map>
#include <set>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "batch/finished_file.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

// One spelling for each file, whether it exists yet or not. It remembers folders, to spare the file system.
class RealNames {
 public:
  std::string of_folder(const fs::path& folder) {
    const auto [known, is_new] = folders_.try_emplace(folder.native());
    if (is_new) known->second = (resolved(folder) / "").string();
    return known->second;
  }

  std::string of_file(const fs::path& file) {
    const fs::path target = link_chain(file).back();
    return of_folder(target.parent_path()) + target.filename().string();
  }

 private:
  std::map<std::string, std::string> folders_;
};

std::string remedy_for_collision(const Batch& batch, const Picture& a, const Picture& b, bool of_buffer) {
  if (!of_buffer && a.fields.sheet != b.fields.sheet)
    return "two sheets would both be written to this file; put {sheet} in the name, or give --sheet more cells";
  if (a.input != b.input) {
    const std::string& first = batch.inputs()[a.input].file;
    const std::string& second = batch.inputs()[b.input].file;
    const bool stems_differ = fs::path(a.fields.path).stem() != fs::path(b.fields.path).stem();
    const std::string remedy = stems_differ ? "put {name} in the name" : "put {path} in the name";
    return quoted(first) + " and " + quoted(second) + " would both be written to this file; " +
           (a.fields.path != b.fields.path ? remedy : "give each input once, or a folder that holds both");
  }
  if (a.size != b.size) return "two sizes would both be written to this file; each name needs a {size} of its own";
  if (a.camera != b.camera) {
    return "the cameras " + quoted(a.fields.camera) + " and " + quoted(b.fields.camera) +
           " would both be written to this file; each name needs a {camera} of its own";
  }
  if (a.fields.frame != b.fields.frame) {
    return std::string("two frames would both be written to this file; put {frame} in the name") +
           (of_buffer ? "" : ", or end it with .apng or .webp for a film");
  }
  return "two of a picture's outputs would both be written to this file; give each its own name";
}

bool output_exists(const fs::path& file) {
  std::error_code ignored;
  return file != "-" && fs::is_regular_file(file, ignored);
}

bool output_is_finished(const fs::path& file) { return file != "-" && is_finished_file(file); }

bool all_outputs(const Batch& batch, PictureGroup group, const std::function<bool(const fs::path&)>& accept) {
  for (size_t number = group.first; number < group.first + group.count; ++number) {
    const std::vector<fs::path> files = batch.files(number);
    if (!std::all_of(files.begin() + (number == group.first ? 0 : 1), files.end(), accept)) return false;
  }
  return true;
}

// A bare model reads only below its own folder, and a scene anywhere.
bool may_read_any(const Batch& batch, size_t input, const std::set<std::string>& files, RealNames& names) {
  const fs::path file = batch.inputs()[input].file;
  std::error_code ignored;
  const bool confined = batch.is_bare_model(input) && !fs::is_symlink(file, ignored);
  const std::string reach =
      names.of_folder(batch.request().scene.load_options().asset_root.value_or(confined ? file.parent_path() : "/"));
  const auto next = files.lower_bound(reach);
  return next != files.end() && next->starts_with(reach);
}

}  // namespace

void refuse_name_collisions(const Batch& batch) {
  if (batch.size() == 1 && batch.files(0).size() == 1) return;

  // Sorting hashes takes far less memory than keeping the names would.
  struct Output {
    size_t hash, picture, file;

    auto operator<=>(const Output&) const = default;
  };
  RealNames names;
  std::vector<Output> outputs;
  for (size_t picture = 0; picture < batch.size(); ++picture) {
    const std::vector<fs::path> files = batch.files(picture);
    for (size_t index = batch.continues_file(picture) ? 1 : 0; index < files.size(); ++index) {
      outputs.push_back({std::hash<std::string>()(names.of_file(files[index])), picture, index});
    }
  }
  std::ranges::sort(outputs);
  const auto file_of = [&](const Output& output) { return batch.files(output.picture)[output.file]; };
  for (auto a = outputs.begin(); a != outputs.end(); ++a) {
    for (auto b = a + 1; b != outputs.end() && b->hash == a->hash; ++b) {
      if (names.of_file(file_of(*a)) != names.of_file(file_of(*b))) continue;
      const bool of_buffer = b->file != 0 || !batch.request().outputs.has_picture();
      throw Error({.file = file_of(*b).string()},
                  remedy_for_collision(batch, batch.picture(a->picture), batch.picture(b->picture), of_buffer));
    }
  }
}

std::vector<bool> choose_pictures(Batch& batch, Context& context) {
  const BatchRequest& request = batch.request();
  const bool one_input = batch.inputs().size() == 1;
  RealNames names;
  std::vector<bool> chosen;
  std::set<std::string> endangered_folders;
  for (size_t index = request.shard.index; index < batch.group_count(); index += request.shard.count) {
    chosen.push_back(!request.skip_existing || !all_outputs(batch, batch.group(index), output_is_finished));
    if (!chosen.back() || one_input) continue;
    all_outputs(batch, batch.group(index), [&](const fs::path& file) {
      if (output_exists(file)) endangered_folders.insert(names.of_folder(fs::path(names.of_file(file)).parent_path()));
      return true;
    });
  }

  // An output that exists may be a texture of an input whose turn comes later, and only loading that input tells.
  // A lone input is loaded regardless, since it stays loaded.
  std::vector<size_t> suspects;
  if (one_input && std::ranges::count(chosen, true) > 0) suspects = {0};
  for (size_t input = 0; input < batch.inputs().size() && !endangered_folders.empty(); ++input) {
    if (may_read_any(batch, input, endangered_folders, names)) suspects.push_back(input);
  }
  context.threads()->for_each(suspects.size(),
                              [&](size_t i, int /*worker*/) { batch.scenes().open(suspects[i])->get(); });
  context.note_assets_read();
  return chosen;
}

}  // namespace tessera::cli
