// tessera schema
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "tessera/scene_file.hpp"

namespace tessera::cli {
namespace {

class SchemaCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.example("For an editor: name the file in a scene's \"$schema\"", "tessera schema > scene.schema.json");
  }

  ExitCode run(Context& /*context*/) override {
    const std::string schema = scene_schema();
    print(schema.ends_with('\n') ? schema : schema + '\n');
    return ExitCode::done;
  }
};

}  // namespace

std::unique_ptr<Command> make_schema_command() { return std::make_unique<SchemaCommand>(); }

}  // namespace tessera::cli
