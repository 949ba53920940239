// tessera explain
#include <charconv>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/scene_flags.hpp"
#include "cli/table.hpp"
#include "cli/values.hpp"
#include "query/answers.hpp"

namespace tessera::cli {
namespace {

std::string color_and_alpha(Rgba8 color) {
  return hex_color(color) + (color.a == 255 ? "" : " alpha " + std::to_string(color.a));
}

std::string six_digits(double value) { return number_text(value, std::chars_format::general, 6); }

std::string events_table(const std::vector<PixelEvent>& events) {
  Table table;
  table.add({"object", "triangle", "queue", "depth", "outcome", "colour after"});
  for (const PixelEvent& event : events) {
    const bool sky = event.id == 0;
    const bool sprite = event.queue.empty();
    const std::string name = sky ? "(" + event.queue + ")" : event.object;
    table.add({event.through.empty() ? name : name + " through " + quoted_list(event.through),
               event.triangle < 0 ? "-" : std::to_string(event.triangle), sprite ? "(sprite)" : event.queue,
               sky || sprite ? "-" : six_digits(event.depth), outcome_word(event.outcome),
               color_and_alpha(event.color_after)});
  }
  return table.text();
}

std::string explanation_text(glm::ivec2 pixel, const Explanation& explanation, int samples) {
  std::string text = "pixel " + std::to_string(pixel.x) + "," + std::to_string(pixel.y) + " is " +
                     color_and_alpha(explanation.color) + "\n";
  text += explanation.events.empty() ? "  nothing lies over its centre\n" : events_table(explanation.events);
  if (samples > 1) text += "  (this is its centre; its colour is the mean of 4 samples around that)\n";
  return text;
}

class ExplainCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("INPUT", kInputHelp, input_);
    flags.repeatable("--pixel", "X,Y", "The pixel to explain; 0,0 is the top left one",
                     [this](const std::string& value) { pixels_.push_back(parse_pixel(value)); });
    scene_flags_.declare(flags);
    flags.example("Why a pixel has its colour", "tessera explain room.json --pixel 160,120");
    flags.example("The same, for a script", "tessera explain room.json --pixel 160,120 --json");
  }

  ExitCode run(Context& context) override {
    if (pixels_.empty()) throw Error("say which pixel to explain, with --pixel X,Y");
    const Scene scene = scene_flags_.load(input_, context);
    Inspector inspector(context.renderer(), scene, scene_flags_.filter());
    std::string text;
    for (const glm::ivec2& pixel : pixels_) {
      const Explanation explanation = inspector.explain(pixel);
      text += context.json() ? explanation_json(pixel, explanation).text() + '\n'
                             : explanation_text(pixel, explanation, scene.image.samples);
    }
    print(text);
    return ExitCode::done;
  }

 private:
  std::string input_;
  std::vector<glm::ivec2> pixels_;
  SceneFlags scene_flags_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace tessera::cli
