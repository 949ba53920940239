#include "glsl/program.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace tessera::glsl {
namespace {

// A program that edits shaders while it runs would otherwise keep every version.
constexpr size_t kMostKeptUnused = 256;

std::shared_ptr<const Code> compile_once(std::string_view source) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Code>, std::less<>> known;
  static size_t next_sweep = kMostKeptUnused;
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(source); found != known.end()) return found->second;
  if (known.size() >= next_sweep) {
    std::erase_if(known, [](const auto& entry) { return entry.second.use_count() == 1; });
    next_sweep = 2 * known.size() + kMostKeptUnused;
  }
  Code code = compile(source);
  Checksum checksum;
  checksum.add_bytes(source.data(), source.size());
  code.digest = checksum.value();
  return known.emplace(source, std::make_shared<const Code>(std::move(code))).first->second;
}

}  // namespace

#ifdef TESSERA_WITHOUT_SHADERS
Code compile(std::string_view /*source*/) {
  throw Error("this build of Tessera has no shaders, because TESSERA_SHADERS was off");
}
#endif

Error error_in(const Place& origin, int line, const std::string& message) {
  if (origin.pointer.empty()) return {{.file = origin.file, .line = line}, message};
  return {origin, line > 0 ? "line " + std::to_string(line) + " of the shader: " + message : message};
}

std::shared_ptr<const ShaderProgram> make_program(std::string_view source, Place origin) {
  std::shared_ptr<const Code> code;
  try {
    code = compile_once(source);
  } catch (const Error& error) {
    throw error_in(origin, error.diagnostic().place.line, error.diagnostic().message);
  }
  return std::make_shared<const ShaderProgram>(ShaderProgram{std::move(code), std::move(origin)});
}

}  // namespace tessera::glsl

namespace tessera {

std::shared_ptr<const ShaderProgram> compile_shader(std::string_view source, std::string name) {
  return glsl::make_program(source, {.file = std::move(name)});
}

std::shared_ptr<const ShaderProgram> load_shader(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  refuse_lfs_pointer(bytes, file);
  return compile_shader(to_utf8(bytes), file.string());
}

}  // namespace tessera
