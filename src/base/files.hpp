// Reading and writing whole files. Failures are thrown as Error, with the file as their place.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/memory.hpp"
#include "base/os.hpp"

namespace tessera {

class ThreadPool;

/// A pipe may keep its reader waiting for ever, so only a path that the user typed should be allowed to be one.
enum class Pipes { refuse, accept };

/// Folders and devices are refused.
std::string read_file(const std::filesystem::path& file, Pipes pipes = Pipes::refuse);
std::string read_standard_input();

/// A regular file's bytes, on huge pages if there are many. They are copied and not mapped: a mapped file that another
/// program cuts short kills its reader with a signal.
class FileBytes {
 public:
  /// With `threads`, a large file is read in pieces side by side.
  explicit FileBytes(const std::filesystem::path& file, ThreadPool* threads = nullptr);

  std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  Buffer<char> bytes_;
  size_t size_ = 0;
};

/// Whether `bytes` are the short text that Git LFS leaves in place of a file that it has not fetched.
bool is_lfs_pointer(std::string_view bytes);
/// Throws if they are.
void refuse_lfs_pointer(std::string_view bytes, const std::filesystem::path& file);

/// Bytes that follow one another in a file but not in memory.
using BytePieces = std::span<const std::string_view>;

/// Leaves `file` either as it was or holding all of `bytes`, even if the process is killed, and makes missing folders.
/// A symbolic link is followed and kept; a pipe or device is written to as it is. A file that can be written but
/// not replaced, being a mount point or in a read-only folder, is written in place: a failure then leaves it empty, and
/// a kill leaves the start of `bytes`. Nothing waits for the disk, so none of this holds through a power cut.
void write_file(const std::filesystem::path& file, std::string_view bytes);
void write_file(const std::filesystem::path& file, BytePieces bytes);

/// `write_file` for bytes that come a few at a time. Unless it is finished, `file` stays as it was. That has to be a
/// regular file that can be replaced, or none.
class GrowingFile {
 public:
  explicit GrowingFile(std::filesystem::path file);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile();

  uint64_t size() const { return size_; }
  void append(std::string_view bytes);
  /// Writes over bytes that have been appended.
  void replace(uint64_t offset, std::string_view bytes);
  void finish();

 private:
  void check(std::error_code error) const;

  std::filesystem::path name_, target_;  ///< The second is at the end of any links.
  std::filesystem::path draft_;          ///< Empty while the file has no name.
  std::optional<os::File> file_;
  uint64_t size_ = 0;
};

/// In lower case with the dot, or empty.
std::string extension_of(const std::filesystem::path& file);

/// A path as a scene or a model spells it, where a backslash is a separator.
std::filesystem::path path_from_text(std::string_view text);

}  // namespace tessera
