// The files that `render` writes for one picture.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "batch/name_template.hpp"
#include "cli/flags.hpp"
#include "query/buffer_files.hpp"
#include "tessera/query.hpp"

namespace tessera::cli {

bool is_webp_name(const std::filesystem::path& file);
/// Whether its format can hold several frames.
bool is_film_name(const std::filesystem::path& file);

class OutputFlags {
 public:
  void declare(Flags& flags);
  /// Throws Error if a flag lacks another that it needs, or is at odds with one.
  void check() const;
  /// Gives the picture this name if -o gave it none, or only a folder.
  void set_default_name(const std::string& pattern);

  bool uses_standard_output() const { return picture_ == "-"; }
  bool has_buffers() const { return !buffers_.empty(); }
  bool has_picture() const { return !buffers_only_; }
  /// The picture and the buffers.
  BufferChoice choice() const;

  /// All of them, legends included, the picture first. Throws Error if one's extension is wrong for what it holds.
  std::vector<std::filesystem::path> files(const NameFields& fields) const;

  std::filesystem::path picture_file(const NameFields& fields) const { return expand_name(picture_, fields); }

  /// In the format that `file` is named for.
  std::string encode_picture(const std::filesystem::path& file, const Image& picture, bool for_film,
                             ThreadPool& threads) const;
  void write_picture(const std::filesystem::path& file, const Image& picture, ThreadPool& threads) const;
  void write_buffers(const NameFields& fields, const Buffers& buffers) const;

 private:
  struct BufferOutput {
    BufferKind kind;
    std::string pattern;
  };

  void refuse_idle_quality(const std::filesystem::path& file) const;
  bool has(BufferKind kind) const;

  std::string picture_;
  std::optional<int> quality_;
  std::vector<BufferOutput> buffers_;
  std::optional<double> depth_scale_;
  bool amodal_ = false, buffers_only_ = false;
};

}  // namespace tessera::cli
