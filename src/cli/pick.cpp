// tessera pick
#include <limits>
#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/input_lines.hpp"
#include "cli/scene_flags.hpp"
#include "cli/values.hpp"
#include "image/png_writer.hpp"
#include "query/answers.hpp"
#include "query/inside_picture.hpp"
#include "tessera/query.hpp"

namespace tessera::cli {
namespace {

constexpr size_t kLongestQueryLine = 4096;

std::string answer_with(const JsonObject& question, const std::vector<Hit>& hits) {
  std::string list = "[";
  for (const Hit& hit : hits) list.append(list.size() > 1 ? "," : "").append(hit_text(hit));
  return question.text_with("hits", list + "]") + '\n';
}

JsonValue seen_json(const Region& region) {
  const Rect& box = region.box;
  return JsonObject{{"object", region.object},
                    {"id", region.id},
                    {"pixels", region.pixels},
                    {"box", JsonArray{box.x, box.y, box.width, box.height}}};
}

bool holds_no_query(std::string_view line) { return trimmed(line).empty() || trimmed(line).front() == '#'; }

glm::ivec2 parse_query(std::string_view line, const ImageSettings& image) {
  try {
    const glm::ivec2 pixel = parse_pixel(trimmed(line));
    check_pixel(pixel, {image.width, image.height});
    return pixel;
  } catch (const Error& error) {
    throw Error(quoted(trimmed(line)) + ": " + error.diagnostic().message);
  }
}

/// Answers queries as JSON lines, and remembers what they found if that is to be drawn.
class Picker {
 public:
  Picker(Inspector& inspector, bool all, bool remembers) : inspector_(inspector), all_(all), remembers_(remembers) {}

  std::string answer(std::span<const glm::ivec2> pixels) {
    std::vector<std::optional<Hit>> picks = all_ ? std::vector<std::optional<Hit>>() : inspector_.pick(pixels);
    std::string lines;
    for (size_t i = 0; i < pixels.size(); ++i) {
      std::vector<Hit> hits = all_ ? inspector_.pick_all(pixels[i]) : std::vector<Hit>();
      if (!all_ && picks[i]) hits.push_back(std::move(*picks[i]));
      lines += answer_with({{"x", pixels[i].x}, {"y", pixels[i].y}}, hits);
      if (remembers_) pixels_.push_back(pixels[i]);
      remember(hits);
    }
    return lines;
  }

  std::string answer(const Rect& area) {
    const std::vector<Region> regions = inspector_.pick_rect(area);
    remember(regions);
    return JsonObject{{"x", area.x},
                      {"y", area.y},
                      {"width", area.width},
                      {"height", area.height},
                      {"hits", json_array(regions, seen_json)}}
               .text() +
           '\n';
  }

  std::string answer(const Ray& ray) {
    std::vector<Hit> hits = inspector_.cast(ray);
    if (!all_ && hits.size() > 1) hits.resize(1);
    remember(hits);
    return answer_with({{"origin", ray.origin}, {"direction", ray.direction}}, hits);
  }

  Image annotated() { return inspector_.annotate(ids_, pixels_); }

 private:
  template <typename Found>
  void remember(const std::vector<Found>& found) {
    if (!remembers_) return;
    for (const Found& one : found) ids_.push_back(one.id);
  }

  Inspector& inspector_;
  bool all_, remembers_;
  std::vector<uint32_t> ids_;
  std::vector<glm::ivec2> pixels_;
};

class PickCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("INPUT", kInputHelp, input_);
    flags.repeatable("--pixel", "X,Y", "What this pixel shows; 0,0 is the top left one",
                     [this](const std::string& value) { pixels_.push_back(parse_pixel(value)); });
    flags.repeatable("--ray", "X,Y,Z,DX,DY,DZ", "The first object that a ray from a point, in a direction, meets",
                     [this](const std::string& value) {
                       const auto [origin, direction] = parse_ray(value);
                       rays_.push_back({origin, direction});
                     });
    flags.toggle("--all", "Every object along each ray, hidden or not, nearest first", all_);
    flags.repeatable("--rect", "X,Y,W,H", "The objects seen in a rectangle, with the most pixels first",
                     [this](const std::string& value) { areas_.push_back(parse_rect(value)); });
    flags.option("--queries", "FILE", "X,Y on each line; - answers each line of standard input as it arrives",
                 queries_);
    flags.option("--annotate", "OUT.png", "Write the picture, with what was picked outlined and named", annotate_);
    scene_flags_.declare(flags);
    flags.example("The object at a pixel", "tessera pick room.json --pixel 160,120");
    flags.example("All that lies behind it too, drawn and named",
                  "tessera pick room.json --pixel 160,120 --all --annotate picked.png");
    flags.example("What a rectangle holds", "tessera pick room.json --rect 100,80,120,90");
    flags.example("What lies straight below a point", "tessera pick room.json --ray 0,10,0,0,-1,0");
    flags.example("A process that answers line by line", "tessera pick room.json --queries -");
  }

  ExitCode run(Context& context) override {
    check_usage();
    scene_flags_.load_only_coverage();
    const Scene scene = scene_flags_.load(input_, context);
    Inspector inspector(context.renderer(), scene, scene_flags_.filter());
    if (queries_ && *queries_ != "-") read_queries(*queries_, scene.image, context);
    if (annotate_) {
      context.note_assets_read();
      context.input_files().refuse_as_output(*annotate_);
    }

    // Nothing is printed unless every query that is known by now is good.
    Picker picker(inspector, all_, annotate_.has_value());
    std::string answers = picker.answer(pixels_);
    for (const Rect& area : areas_) answers += picker.answer(area);
    for (const Ray& ray : rays_) answers += picker.answer(ray);
    print(answers);
    const bool all_good = queries_ != "-" || serve(picker, scene.image);
    if (annotate_)
      context.write_output(*annotate_, encode_png(picker.annotated(), {.threads = context.threads().get()}));
    return all_good ? ExitCode::done : ExitCode::error;
  }

 private:
  void check_usage() const {
    if (pixels_.empty() && areas_.empty() && rays_.empty() && !queries_)
      throw Error("say where to pick, with --pixel X,Y, --rect X,Y,W,H, --ray X,Y,Z,DX,DY,DZ or --queries FILE");
    if (all_ && pixels_.empty() && rays_.empty() && !queries_)
      throw Error("--all follows a ray, so it needs --pixel, --ray or --queries");
    if (input_ == "-" && queries_ == "-")
      throw Error("the scene and the queries can't both come from standard input; put one in a file");
    if (annotate_ == "-") throw Error("--annotate needs a file, because the answers go to standard output");
  }

  void read_queries(const std::string& file, const ImageSettings& image, Context& context) {
    context.input_files().add(file);
    std::istringstream lines(to_utf8(read_file(file, Pipes::accept)));
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (holds_no_query(line)) continue;
      try {
        pixels_.push_back(parse_query(line, image));
      } catch (const Error& error) {
        throw Error({file, number}, error.diagnostic().message);
      }
    }
  }

  /// Lines that arrive together share one pass and one write. A bad line gets an answer too, so that a client that
  /// waits for one stays in step. Returns whether all were good.
  static bool serve(Picker& picker, const ImageSettings& image) {
    InputLines input(kLongestQueryLine);
    bool all_good = true;
    int number = 0;
    for (std::vector<std::string> lines = input.next(); !lines.empty(); lines = input.next()) {
      std::vector<glm::ivec2> pixels;
      for (const std::string& bytes : lines) {
        number += number < std::numeric_limits<int>::max() ? 1 : 0;
        const std::string line = to_utf8(bytes);
        try {
          if (!holds_no_query(line)) pixels.push_back(parse_query(line, image));
        } catch (const Error& error) {
          print(picker.answer(pixels));
          pixels.clear();
          print_error({{input_label("-"), number}, error.diagnostic().message});
          print_json(JsonObject{{"error", error.diagnostic().message}});
          all_good = false;
        }
      }
      print(picker.answer(pixels));
    }
    return all_good;
  }

  std::string input_;
  std::vector<glm::ivec2> pixels_;
  std::vector<Rect> areas_;
  std::vector<Ray> rays_;
  std::optional<std::string> queries_, annotate_;
  bool all_ = false;
  SceneFlags scene_flags_;
};

}  // namespace

std::unique_ptr<Command> make_pick_command() { return std::make_unique<PickCommand>(); }

}  // namespace tessera::cli
