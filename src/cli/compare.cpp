// tessera compare: two images, or two folders of them.
#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/tolerance_flags.hpp"
#include "golden/diff_picture.hpp"
#include "golden/image_files.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"
#include "image/png_writer.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

// What became of one image of a pair of folders.
struct FolderEntry {
  ImageInFolders image;
  std::optional<Difference> difference;
  std::optional<Diagnostic> error;

  bool matches() const { return difference && difference->comparison.match; }

  std::string_view status() const {
    if (error) return "broken";
    if (difference) return matches() ? "same" : "different";
    return image.in_expected ? "missing" : "unexpected";
  }

  std::string outcome() const {
    if (difference) return in_words(*difference);
    if (error) return "it could not be compared";
    return image.in_expected ? "it is only in the expected folder" : "it is only in the actual folder";
  }

  JsonObject json() const {
    return (difference ? difference_json(*difference) : JsonObject{{"match", false}})
        .add("name", image.name)
        .add("status", status())
        .add("error", error ? JsonValue(describe(*error, "error")) : JsonValue());
  }
};

std::string match_in_words(bool match) {
  return match ? styled("same", Style::green) : styled("different", Style::red);
}

class CompareCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("ACTUAL", "An image, - for one on standard input, or a folder of images", actual_);
    flags.argument("EXPECTED", "The image or folder that it should match", expected_);
    flags.option("--diff", "OUT.png", "On failure, write a picture of the difference; for folders, a folder of them",
                 diff_);
    declare_tolerances(flags, tolerances_);
    flags.example("Check that two pictures have the same pixels", "tessera compare new.png old.png --diff diff.png");
    flags.example("Allow for another renderer's rounding",
                  "tessera compare ours/ theirs/ --tolerance 2 --max-pixels 0.1%");
  }

  ExitCode run(Context& context) override {
    if (actual_ == "-" && expected_ == "-") throw Error("only one of the two images can come from standard input");
    if (diff_ == "-") throw Error("--diff: standard output carries the result; name a file");
    std::error_code ignored;
    const bool folders = fs::is_directory(actual_, ignored);
    if (folders != fs::is_directory(expected_, ignored)) {
      throw Error({folders ? expected_ : actual_},
                  "it is not a folder, but the other is; give two images or two folders");
    }
    context.threads();
    return folders ? compare_folders(context) : compare_files(context);
  }

 private:
  Difference compare(const fs::path& actual, const fs::path& expected, const std::optional<fs::path>& diff,
                     Context& context) const {
    ThreadPool& threads = *context.threads();
    const PicturesToCompare pictures = read_pictures(actual, expected, threads);
    const MappedDifference difference = find_difference(pictures.actual, pictures.expected, tolerances_,
                                                        context.json() ? Ssim::wanted : Ssim::if_needed, threads);
    if (diff && !difference.comparison.match) {
      const Image picture = draw_difference(pictures.expected.rounded(), difference, tolerances_.ignore);
      context.write_output(*diff, encode_png(picture, {&threads}));
    }
    return static_cast<const Difference&>(difference);
  }

  ExitCode compare_files(Context& context) const {
    context.input_files().add(actual_);
    context.input_files().add(expected_);
    if (diff_) context.input_files().refuse_as_output(*diff_);
    const Difference difference = compare(actual_, expected_, diff_, context);
    const bool match = difference.comparison.match;
    if (context.json()) {
      print_json(difference_json(difference).add("tolerances", tolerances_json(tolerances_)));
    } else {
      print_conclusion(match, in_words(difference), context);
    }
    return match ? ExitCode::done : ExitCode::expectation_failed;
  }

  std::vector<FolderEntry> list_folders(Context& context) const {
    if (diff_ && (would_be_inside(*diff_, actual_) || would_be_inside(*diff_, expected_))) {
      throw Error({*diff_},
                  "--diff: the next run would compare the pictures written there; name a folder outside the two");
    }
    std::vector<FolderEntry> entries;
    for (ImageInFolders& image : pair_images(actual_, expected_)) {
      if (diff_) {
        context.input_files().add(fs::path(actual_) / image.name);
        context.input_files().add(fs::path(expected_) / image.name);
      }
      entries.push_back({std::move(image)});
    }
    if (entries.empty()) throw Error("there are no images in " + quoted(actual_) + " or " + quoted(expected_));
    return entries;
  }

  void compare_entry(FolderEntry& entry, Context& context) const {
    if (!entry.image.in_actual || !entry.image.in_expected) return;
    const std::string& name = entry.image.name;
    std::optional<fs::path> diff;
    if (diff_) diff = fs::path(*diff_) / (name.ends_with(".png") ? name : name + ".png");
    try {
      entry.difference = compare(fs::path(actual_) / name, fs::path(expected_) / name, diff, context);
    } catch (const std::exception& exception) {
      entry.error = diagnose(exception);
    }
  }

  ExitCode compare_folders(Context& context) const {
    std::vector<FolderEntry> entries = list_folders(context);
    context.threads()->for_each(entries.size(), [&](size_t index, int) { compare_entry(entries[index], context); });

    ExitCode code = ExitCode::done;
    for (const FolderEntry& entry : entries) {
      if (entry.matches()) continue;
      if (entry.error) print_error(*entry.error);
      if (!context.json()) print(printable(entry.image.name) + ": " + entry.outcome() + "\n");
      code = std::max(code, entry.error ? ExitCode::error : ExitCode::expectation_failed);
    }
    const bool match = code == ExitCode::done;
    if (context.json()) {
      print_json(JsonObject{{"match", match},
                            {"images", json_array(entries, std::mem_fn(&FolderEntry::json))},
                            {"tolerances", tolerances_json(tolerances_)}});
    } else {
      const auto matching = std::ranges::count_if(entries, &FolderEntry::matches);
      print_conclusion(match, std::to_string(matching) + " of " + counted(entries.size(), "image") + " matched",
                       context);
    }
    return code;
  }

  // A pass that a tolerance may have bought is never silent.
  void print_conclusion(bool match, const std::string& details, const Context& context) const {
    if (context.quiet() && match && is_exact(tolerances_)) return;
    print(match_in_words(match) + ": " + details + " [" + in_words(tolerances_) + "]\n");
  }

  std::string actual_, expected_;
  std::optional<std::string> diff_;
  Tolerances tolerances_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace tessera::cli
