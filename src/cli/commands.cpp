#include <array>

#include "cli/command.hpp"

namespace tessera::cli {

std::span<const CommandEntry> commands() {
  static constexpr auto kCommands = std::to_array<CommandEntry>({
      {"render", "Draw scenes or models to PNG, with id, depth and normal buffers", make_render_command},
      {"pick", "Say what a pixel, a ray or a rectangle of the picture shows", make_pick_command},
      {"explain", "Say why a pixel has its colour", make_explain_command},
      {"compare", "Compare two images, or two folders of them", make_compare_command},
      {"test", "Check scenes against their golden images, and report what changed", make_test_command},
      {"info", "Check a scene and list what it holds, or describe this build", make_info_command},
      {"schema", "Print the JSON Schema of scene files", make_schema_command},
      {"bench", "Time the frames of a scene, stage by stage", make_bench_command},
  });
  return kCommands;
}

}  // namespace tessera::cli
