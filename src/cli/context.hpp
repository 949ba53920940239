// What every command has: the shared flags, and the threads, assets and renderer that follow from them.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "base/any_case.hpp"
#include "cli/flags.hpp"
#include "cli/input_files.hpp"
#include "tessera/assets.hpp"
#include "tessera/renderer.hpp"

namespace tessera::cli {

/// The threads, assets and renderer are made on first use, which must be on the main thread, and are never freed:
/// the system takes back a process's memory faster than destructors do.
class Context {
 public:
  void declare(Flags& flags);

  /// No warnings, progress or chatter. Errors and the results that were asked for are still printed.
  bool quiet() const { return quiet_; }
  bool json() const { return json_; }

  const std::shared_ptr<ThreadPool>& threads();
  AssetCache& assets();
  /// For further renderers on the same threads.
  RendererOptions renderer_options();
  Renderer& renderer();

  /// Prints a warning, or with --strict throws it as an Error. An advisory is thrown only with --strict=all.
  void warn(const Diagnostic& warning) const;
  /// Only the throwing, for a caller that prints its warnings later.
  void refuse_if_strict(const Diagnostic& warning) const;

  /// The one scene that the command is about, if any. It is named in errors that have a pointer but no file.
  std::string subject;

  /// The files that no output may replace. A command adds those that it reads by itself.
  InputFiles& input_files() { return input_files_; }
  /// Adds every asset that has been read so far to them.
  void note_assets_read();
  /// Writes a whole file, or to standard output if `path` is "-". Throws Error if it is an input or an asset.
  void write_output(const std::filesystem::path& path, std::string_view bytes);

 private:
  bool strict_ = false, strict_about_all_ = false, quiet_ = false, json_ = false;
  int thread_count_ = 0;
  std::string simd_;
  std::shared_ptr<ThreadPool> threads_;
  std::optional<AssetCache> assets_;
  std::optional<Renderer> renderer_;
  InputFiles input_files_;
  std::mutex noted_mutex_;
  std::unordered_set<std::string> noted_assets_;
  HeldListings held_listings_;  ///< Each output would otherwise outdate the listing of the folder that it is in.
};

/// `Context::write_output` for a path that is already known not to be an input. Any thread may call it.
void write_file_or_print(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tessera::cli
