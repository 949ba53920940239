// cmake/Glslang.cmake links this with what it needs of glslang into one object, and redirects some of its calls.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "base/os.hpp"
#include "base/text.hpp"
#include "glsl/compiler/front_end.hpp"
#include "glsl/compiler/glslang_hooks.hpp"
#include "glsl/interface.hpp"
#include "glsl/limits.hpp"
#include "tessera/error.hpp"

// glslang names these, but calls them only under options that are off. Defining them keeps all of SPIRV-Tools out.
namespace glslang {
using Spirv = std::vector<unsigned>;
void SpirvToolsDisassemble(std::ostream& /*out*/, const Spirv& /*spirv*/) {}
void SpirvToolsValidate(const TIntermediate& /*tree*/, Spirv& /*spirv*/, spv::SpvBuildLogger* /*log*/, bool /*early*/) {
}
void SpirvToolsStripDebugInfo(const TIntermediate& /*tree*/, Spirv& /*spirv*/, spv::SpvBuildLogger* /*log*/) {}
void SpirvToolsTransform(const TIntermediate& /*tree*/, Spirv& /*spirv*/, spv::SpvBuildLogger* /*log*/,
                         const SpvOptions* /*options*/) {}
}  // namespace glslang

namespace tessera::glsl {
namespace {

constexpr int kGlslVersion = 450;
constexpr auto kMessages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgKeepUncalled);

// A log's first error reads "ERROR: string:line: 'token' : cause", or for the linker "ERROR: Linking ... stage: cause".
[[noreturn]] void fail_with_log(std::string_view log, std::string_view source) {
  constexpr std::string_view kError = "ERROR: ", kLinking = "Linking fragment stage: ", kNoToken = "'' :";
  std::string_view text = log.substr(std::min(log.find(kError), log.size() - kError.size()) + kError.size());
  int line = 0;
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    const char* end = std::from_chars(text.data() + colon + 1, text.data() + text.size(), line).ptr;
    if (line > 0) text = text.substr(end + 1 - text.data());
  }
  const bool is_linkers = text.starts_with(kLinking);
  if (is_linkers) text.remove_prefix(kLinking.size());
  // The linker names the functions on the next line.
  text = trimmed(text.substr(0, text.find('\n', is_linkers ? text.find('\n') + 1 : 0)));
  if (text.starts_with(kNoToken)) text = trimmed(text.substr(kNoToken.size()));
  std::string message(text);
  std::ranges::replace(message, '\n', ' ');
  message.erase(std::unique(message.begin(), message.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                message.end());
  if (message.starts_with("'#version'")) message = "leave out the #version line: a shader is always GLSL 4.50";
  if (message.starts_with("'#include'")) message = "#include is not supported";
  if (message.starts_with("'main' : function already")) message = "a shader defines vertex, surface or light, not main";
  const auto lines = static_cast<int>(std::ranges::count(source, '\n')) + (source.ends_with('\n') ? 0 : 1);
  const bool is_at_end = message.find("unexpected end of file") != std::string::npos;
  throw Error({.line = is_at_end ? lines : line}, printable(message));
}

std::vector<uint32_t> run_glslang(std::string_view source) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  // Each string counts its own lines.
  const std::string text = std::string(source) + "\n";
  const std::array strings{kPrelude.data(), text.data()};
  const std::array lengths{static_cast<int>(kPrelude.size()), static_cast<int>(text.size())};
  glslang::TShader shader(EShLangFragment);
  shader.setStringsWithLengths(strings.data(), lengths.data(), strings.size());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);

  const ParserBudget budget;
  if (!shader.parse(GetDefaultResources(), kGlslVersion, false, kMessages)) fail_with_log(shader.getInfoLog(), source);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kMessages)) fail_with_log(program.getInfoLog(), source);

  std::vector<uint32_t> spirv;
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;  // For the lines.
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv, &logger, &options);
  if (const std::string log = logger.getAllMessages(); !log.empty()) {
    throw Error("the shader uses what is not supported: " + printable(trimmed(log)));
  }
  return spirv;
}

}  // namespace

std::vector<uint32_t> compile_to_spirv(std::string_view source) {
  std::vector<uint32_t> spirv;
  os::run_with_stack(kParserStackBytes, [&] { spirv = run_glslang(source); });
  return spirv;
}

}  // namespace tessera::glsl
