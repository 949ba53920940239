// tessera compare: two images, or two folders of them.
#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/tolerance_flags.hpp"
#include "golden/diff_picture.hpp"
#include "golden/image_files.hpp"
#include "golden/report.hpp"
#include "golden/results_file.hpp"
#include "golden/wording.hpp"
#include "image/png_writer.hpp"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

// What became of one image of a pair of folders.
struct FolderEntry {
  ImageInFolders image;
  SceneResult result;

  bool matches() const { return result.status() == SceneStatus::passed; }

  std::string_view status() const {
    if (result.error) return "broken";
    if (result.difference) return matches() ? "same" : "different";
    return image.in_expected ? "missing" : "unexpected";
  }

  std::string outcome() const { return result.error ? "it could not be compared" : picture_outcome(result); }

  JsonObject json() const {
    return (result.difference ? difference_json(*result.difference) : JsonObject{{"match", false}})
        .add("name", image.name)
        .add("status", status())
        .add("error", result.error ? JsonValue(describe(*result.error, "error")) : JsonValue());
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
    flags.option("--report", "DIR", "Write index.html, junit.xml, results.json and the failures' pictures",
                 report_folder_);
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
    if (report_folder_) start_report();
    return folders ? compare_folders(context) : compare_files(context);
  }

 private:
  void start_report() {
    if (report_folder_->empty()) throw Error("a folder's name is empty; the working folder is \".\"");
    for (const std::string& input : {actual_, expected_}) {
      if (would_be_inside(*report_folder_, input) ||
          would_be_inside(input, fs::path(*report_folder_) / kPicturesFolder)) {
        throw Error({*report_folder_},
                    "--report: its pictures would be mixed with those that are compared; name a "
                    "folder apart from them");
      }
    }
    report_.emplace(*report_folder_, SuitePaths{.inputs = {actual_}, .golden = expected_, .report = report_folder_});
  }

  void finish_report(std::vector<SceneResult> results, const Context& context) const {
    report_->finish({.scenes = std::move(results), .is_of_images = true});
    if (context.json() || context.quiet()) return;
    print("report: " + printable((fs::path(*report_folder_) / kPageFile).string()) + "\n");
  }

  SceneResult blank_result(std::string name) const {
    return {.scene = {.path = std::move(name), .is_image = true}, .tolerances = tolerances_};
  }

  void compare(const fs::path& actual, const fs::path& expected, const std::optional<fs::path>& diff, Context& context,
               SceneResult& result) const {
    ThreadPool& threads = *context.threads();
    const PicturesToCompare pictures = read_pictures(actual, expected, threads);
    const Ssim ssim = context.json() || report_ ? Ssim::wanted : Ssim::if_needed;
    const MappedDifference difference = find_difference(pictures.actual, pictures.expected, tolerances_, ssim, threads);
    if ((diff || report_) && !difference.comparison.match) {
      const Image rounded = pictures.expected.rounded();
      const std::string png = encode_png(draw_difference(rounded, difference, tolerances_.ignore), {&threads});
      if (diff) context.write_output(*diff, png);
      if (report_) {
        report_->add_picture(result, ReportPicture::expected, encode_png(rounded, {&threads}));
        report_->add_picture(result, ReportPicture::actual, encode_png(pictures.actual.rounded(), {&threads}));
        report_->add_picture(result, ReportPicture::diff, png);
        result.regions = find_regions(difference);
      }
    }
    result.difference = static_cast<const Difference&>(difference);
    result.actual_size = difference.actual_size;
    result.expected_size = difference.expected_size;
  }

  ExitCode compare_files(Context& context) const {
    context.input_files().add(actual_);
    context.input_files().add(expected_);
    if (diff_) context.input_files().refuse_as_output(*diff_);
    SceneResult result = blank_result(fs::path(expected_ == "-" ? actual_ : expected_).filename().string());
    compare(actual_, expected_, diff_, context, result);
    const Difference& difference = *result.difference;
    const bool match = difference.comparison.match;
    if (context.json()) {
      print_json(difference_json(difference).add("tolerances", tolerances_json(tolerances_)));
    } else {
      print_conclusion(match, in_words(difference), context);
    }
    if (report_) finish_report({result}, context);
    return match ? ExitCode::done : ExitCode::expectation_failed;
  }

  std::vector<FolderEntry> list_folders(Context& context) const {
    if (diff_ && (would_be_inside(*diff_, actual_) || would_be_inside(*diff_, expected_))) {
      throw Error({*diff_},
                  "--diff: the next run would compare the pictures written there; name a folder outside the two");
    }
    std::vector<FolderEntry> entries;
    for (const ImageInFolders& image : pair_images(actual_, expected_)) {
      if (diff_) {
        context.input_files().add(fs::path(actual_) / image.name);
        context.input_files().add(fs::path(expected_) / image.name);
      }
      entries.push_back({image, blank_result(image.name)});
    }
    if (entries.empty()) throw Error("there are no images in " + quoted(actual_) + " or " + quoted(expected_));
    return entries;
  }

  // It differs whatever it holds, so one that can't be read is no error.
  void show_lone_image(FolderEntry& entry) const {
    const bool is_actual = entry.image.in_actual;
    Image picture;
    try {
      picture = read_image(fs::path(is_actual ? actual_ : expected_) / entry.image.name);
    } catch (const Error&) {
      return;
    }
    report_->add_picture(entry.result, is_actual ? ReportPicture::actual : ReportPicture::expected,
                         encode_png(picture));
    (is_actual ? entry.result.actual_size : entry.result.expected_size) = glm::ivec2(picture.width(), picture.height());
  }

  void compare_entry(FolderEntry& entry, Context& context) const {
    entry.result.lacks_actual = !entry.image.in_actual;
    const std::string& name = entry.image.name;
    std::optional<fs::path> diff;
    if (diff_) diff = fs::path(*diff_) / (name.ends_with(".png") ? name : name + ".png");
    try {
      if (entry.image.in_actual && entry.image.in_expected) {
        compare(fs::path(actual_) / name, fs::path(expected_) / name, diff, context, entry.result);
      } else if (report_) {
        show_lone_image(entry);
      }
    } catch (const std::exception& exception) {
      entry.result.error = diagnose(exception);
    }
  }

  ExitCode compare_folders(Context& context) const {
    std::vector<FolderEntry> entries = list_folders(context);
    context.threads()->for_each(entries.size(), [&](size_t index, int) { compare_entry(entries[index], context); });

    ExitCode code = ExitCode::done;
    for (const FolderEntry& entry : entries) {
      if (entry.matches()) continue;
      if (entry.result.error) print_error(*entry.result.error);
      if (!context.json()) print(printable(entry.image.name) + ": " + entry.outcome() + "\n");
      code = std::max(code, entry.result.error ? ExitCode::error : ExitCode::expectation_failed);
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
    if (report_) {
      std::vector<SceneResult> results(entries.size());
      std::ranges::transform(entries, results.begin(), &FolderEntry::result);
      finish_report(std::move(results), context);
    }
    return code;
  }

  // A pass that a tolerance may have bought is never silent.
  void print_conclusion(bool match, const std::string& details, const Context& context) const {
    if (context.quiet() && match && is_exact(tolerances_)) return;
    print(match_in_words(match) + ": " + details + " [" + in_words(tolerances_) + "]\n");
  }

  std::string actual_, expected_;
  std::optional<std::string> diff_, report_folder_;
  std::optional<Report> report_;
  Tolerances tolerances_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace tessera::cli
