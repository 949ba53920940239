#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "tessera/assets.hpp"

namespace tessera::test {

/// A model and its companions with no disk behind them. Every image exists unless its name starts with "missing".
class MemoryModel final : public ModelSource {
 public:
  MemoryModel(std::filesystem::path path, std::string_view bytes, std::map<std::string, std::string> companions = {})
      : path_(std::move(path)), bytes_(bytes.begin(), bytes.end()), companions_(std::move(companions)) {}

  const std::filesystem::path& path() const override { return path_; }
  std::string_view bytes() const override { return {bytes_.data(), bytes_.size()}; }

  std::optional<Companion> read(std::string_view name, const Place& named_at) override {
    if (exists(name, named_at)) return Companion{name, companions_.at(std::string(name))};
    warn({named_at, "cannot find " + std::string(name)});
    return std::nullopt;
  }

  bool exists(std::string_view name, const Place& /*named_at*/) const override {
    return companions_.contains(std::string(name));
  }

  std::shared_ptr<const TextureImage> texture(std::string_view name, const Place& /*named_at*/,
                                              const TexelOptions& options) override {
    const std::lock_guard lock(mutex_);
    images.emplace(name, options.kind);
    return name.starts_with("missing") ? nullptr : make_texture_image(Image(1, 1));
  }

  void warn(Diagnostic warning) override { warnings += describe(warning, "warning") + "\n"; }

  std::string warnings;                          ///< A line for each.
  std::multimap<std::string, TexelKind> images;  ///< Those that were asked for.

 private:
  std::filesystem::path path_;
  std::vector<char> bytes_;  // Not a string, whose terminator would hide a read past the end from ASan.
  std::map<std::string, std::string> companions_;
  std::mutex mutex_;
};

}  // namespace tessera::test
