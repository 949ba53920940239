#include "cli/context.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "cli/console.hpp"
#include "cli/values.hpp"

namespace tessera::cli {

void Context::declare(Flags& flags) {
  flags.section("Every command");
  flags.option("--threads", "N", "Threads to use (default: the processors that the process may use)",
               [this](const std::string& value) { thread_count_ = parse_integer(value, 1, kMaxThreads); });
  flags.option("--simd", "NAME", "A SIMD target that \"tessera info\" lists (default: the best)",
               [this](const std::string& value) {
                 const std::vector<std::string> targets = simd_targets();
                 const auto target = std::ranges::find_if(
                     targets, [&](const std::string& name) { return equal_ignoring_case(name, value); });
                 if (target == targets.end()) throw Error("this processor can run " + quoted_list(targets));
                 simd_ = *target;
               });
  flags.toggle("--strict", "all", "Treat warnings as errors; =all includes those added since release 1.0",
               [this](const std::string& value) {
                 if (!value.empty() && value != "all") throw Error("it takes no value but \"all\"");
                 strict_ = true;
                 strict_about_all_ |= !value.empty();
               });
  flags.toggle("-q,--quiet", "Print no warnings or progress", quiet_);
  flags.toggle("--json", "Print the result as JSON", json_);
}

const std::shared_ptr<ThreadPool>& Context::threads() {
  if (!threads_) threads_ = make_thread_pool(thread_count_);
  return threads_;
}

AssetCache& Context::assets() {
  if (!assets_) assets_.emplace(AssetCacheOptions{.threads = threads()});
  return *assets_;
}

RendererOptions Context::renderer_options() { return {.threads = threads(), .simd = simd_}; }

Renderer& Context::renderer() {
  if (!renderer_) renderer_.emplace(renderer_options());
  return *renderer_;
}

void Context::warn(const Diagnostic& warning) const {
  refuse_if_strict(warning);
  if (!quiet_) print_warning(warning);
}

void Context::refuse_if_strict(const Diagnostic& warning) const {
  if (!(warning.advisory ? strict_about_all_ : strict_)) return;
  throw Error(warning.place, warning.message + (warning.advisory ? " [--strict=all]" : " [--strict]"));
}

void Context::note_assets_read() {
  if (!assets_) return;
  const std::lock_guard lock(noted_mutex_);
  for (const std::filesystem::path& file : assets_->files_read()) {
    if (noted_assets_.insert(file.native()).second) input_files_.add(file);
  }
}

void Context::write_output(const std::filesystem::path& path, std::string_view bytes) {
  if (InputFiles::would_replace_something(path)) {
    note_assets_read();
    input_files_.refuse_as_output(path);
  }
  write_file_or_print(path, bytes);
}

void write_file_or_print(const std::filesystem::path& path, std::string_view bytes) {
  if (path != "-") return write_file(path, bytes);
  if (is_terminal(Stream::out)) throw Error("standard output is a terminal; redirect it, or name a file in place of -");
  print(bytes);
}

}  // namespace tessera::cli
