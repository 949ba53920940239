#include "base/files.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

#include "base/folders.hpp"
#include "base/os.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using std::errc;

[[noreturn]] void fail_on_file(const fs::path& file, const std::string& action, std::error_code error) {
  std::string reason = error.message();
  if (error == errc::no_such_file_or_directory) reason = "no such file or folder";
  if (error == errc::is_a_directory) reason = "it is a folder";
  if (error == errc::not_a_directory) reason = "part of its path is a file, not a folder";
  if (error == errc::permission_denied) reason = "permission denied";
  if (error == errc::no_space_on_device) reason = "the disk is full (no space left on device)";
  throw Error({.file = file.string()}, "cannot " + action + " the file: " + reason);
}

struct ReadableFile {
  os::File file;
  size_t size;  // 0 for a pipe.
};

ReadableFile open_for_reading(const fs::path& file, Pipes pipes) {
  std::error_code error;
  const std::optional<os::FileStatus> status = os::file_status(file, error);
  if (!status) fail_on_file(file, "read", error);
  if (status->type == fs::file_type::directory) fail_on_file(file, "read", make_error_code(errc::is_a_directory));
  const bool is_pipe = pipes == Pipes::accept && status->type == fs::file_type::fifo;
  if (status->type != fs::file_type::regular && !is_pipe) {
    throw Error({.file = file.string()}, "cannot read the file: it is a pipe or a device, not a regular file");
  }
  os::File opened(file, is_pipe ? os::File::Mode::read_pipe : os::File::Mode::read, error);
  if (error) fail_on_file(file, "read", error);
  return {std::move(opened), is_pipe ? 0 : static_cast<size_t>(status->size)};
}

using ReadSome = std::function<size_t(std::span<char>, std::error_code&)>;

ReadSome reader_of(const os::File& file) { return std::bind_front(&os::File::read_some, &file); }

// Returns less than the size of `bytes` only at the end of the file.
size_t read_up_to(const ReadSome& read_some, std::span<char> bytes, const fs::path& file) {
  size_t done = 0;
  while (done < bytes.size()) {
    std::error_code error;
    const size_t count = read_some(bytes.subspan(done), error);
    if (error) fail_on_file(file, "read", error);
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::string read_to_end(const ReadSome& read_some, size_t expected_size, const fs::path& file) {
  constexpr size_t kLeastGrowth = 4096;
  std::string bytes(expected_size + 1, '\0');
  for (size_t size = 0;; bytes.resize(2 * size + kLeastGrowth)) {
    size += read_up_to(read_some, std::span(bytes).subspan(size), file);
    if (size < bytes.size()) {
      bytes.resize(size);
      return bytes;
    }
  }
}

std::error_code write_pieces(const os::File& file, BytePieces pieces) {
  for (const std::string_view bytes : pieces) {
    if (const std::error_code error = file.write(bytes)) return error;
  }
  return {};
}

std::error_code open_and_write(const fs::path& name, os::File::Mode mode, BytePieces bytes) {
  std::error_code error;
  os::File file(name, mode, error);
  if (!error) error = write_pieces(file, bytes);
  return error ? error : file.close();
}

// A file system that is told the size finds all blocks at once, and need not account for each as it is written.
void reserve_if_large(const os::File& file, BytePieces pieces) {
  constexpr size_t kLarge = size_t{4} << 20;
  size_t size = 0;
  for (const std::string_view bytes : pieces) size += bytes.size();
  if (size >= kLarge) file.reserve(size);
}

// The file has no name until it is complete, so a killed process leaves nothing behind. Not every file system can.
bool write_then_name(const fs::path& name, BytePieces bytes) {
  std::error_code error;
  const os::File file(name.parent_path(), os::File::Mode::unnamed, error);
  if (error) return false;
  reserve_if_large(file, bytes);
  return !write_pieces(file, bytes) && !file.give_name(name);
}

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

std::error_code make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return error == errc::file_exists ? make_error_code(errc::not_a_directory) : error;
}

// Tries `make` with hidden names until one is free, and leaves that one in `draft`. Containers and machines that share
// a folder may share process numbers too, so a name can be taken.
std::error_code make_draft(const fs::path& folder, fs::path& draft, const std::function<std::error_code()>& make) {
  const size_t thread = std::hash<std::thread::id>{}(std::this_thread::get_id());
  const std::string stem = ".tessera-" + std::to_string(os::process_id()) + "-" + std::to_string(thread) + "-";
  for (int attempt = 0;; ++attempt) {
    draft = folder / (stem + std::to_string(attempt));
    if (const std::error_code error = make(); error != errc::file_exists) return error;
  }
}

// `old` is the status of the file that is there, if one is.
std::error_code replace_file(const fs::path& target, BytePieces bytes, const std::optional<os::FileStatus>& old) {
  const fs::path folder = folder_of(target);
  if (const std::error_code error = make_folder(folder)) return error;
  // With nothing to replace there need be no draft, which a kill at the wrong moment would leave lying.
  if (!old && write_then_name(folder / target.filename(), bytes)) return {};

  fs::path draft;
  std::error_code ignored,
      error = make_draft(folder, draft, [&] {
        return write_then_name(draft, bytes) ? std::error_code() : open_and_write(draft, os::File::Mode::create, bytes);
      });
  if (!error && old) fs::permissions(draft, old->permissions, ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

// Whether the obstacle is the file's name and not its contents: it is a mount point, or its folder can't be changed.
bool forbids_only_replacing(std::error_code error) {
  return error == errc::device_or_resource_busy || error == errc::cross_device_link ||
         error == errc::read_only_file_system || error == errc::permission_denied ||
         error == errc::operation_not_permitted;
}

std::error_code overwrite_file(const fs::path& target, BytePieces bytes) {
  std::error_code error, ignored;
  os::File file(target, os::File::Mode::overwrite, error);
  if (error) return error;
  error = write_pieces(file, bytes);
  if (!error) error = file.close();
  // No reader takes an empty file for a whole one.
  if (error) fs::resize_file(target, 0, ignored);
  return error;
}

std::error_code write_in_best_way(const fs::path& file, BytePieces bytes) {
  std::error_code error;
  const std::optional<os::FileStatus> old = os::file_status(file, error);
  if (error && error != errc::no_such_file_or_directory) return error;
  if (!file.has_filename()) return make_error_code(errc::is_a_directory);

  // Whoever holds the likes of /dev/stdout open would not see a replacement.
  const std::vector<fs::path> names = link_chain(file);
  if ((old && old->type != fs::file_type::regular) ||
      std::any_of(names.begin(), names.end() - 1, os::stands_for_open_file)) {
    return open_and_write(file, os::File::Mode::append, bytes);
  }
  error = replace_file(names.back(), bytes, old);
  return old && forbids_only_replacing(error) ? overwrite_file(names.back(), bytes) : error;
}

}  // namespace

std::string read_file(const fs::path& file, Pipes pipes) {
  const ReadableFile opened = open_for_reading(file, pipes);
  return read_to_end(reader_of(opened.file), opened.size, file);
}

std::string read_standard_input() { return read_to_end(os::read_some_input, 0, "standard input"); }

FileBytes::FileBytes(const fs::path& file, ThreadPool* threads) {
  const ReadableFile opened = open_for_reading(file, Pipes::refuse);
  bytes_ = Buffer<char>(opened.size);
  constexpr size_t kPiece = size_t{4} << 20;
  std::atomic<bool> whole = threads != nullptr && opened.size > kPiece;
  if (whole) {
    threads->for_ranges(opened.size, kPiece, [&](size_t begin, size_t end) {
      if (!opened.file.read_at(begin, {&bytes_[begin], end - begin})) whole = false;
    });
  }
  // If a piece fell short, reading from the start finds out why.
  size_ = whole ? opened.size : read_up_to(reader_of(opened.file), bytes_, file);
}

bool is_lfs_pointer(std::string_view bytes) { return bytes.starts_with("version https://git-lfs."); }

void refuse_lfs_pointer(std::string_view bytes, const fs::path& file) {
  if (!is_lfs_pointer(bytes)) return;
  throw Error({.file = file.string()}, "this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`");
}

void write_file(const fs::path& file, BytePieces bytes) {
  if (const std::error_code error = write_in_best_way(file, bytes)) fail_on_file(file, "write", error);
}

void write_file(const fs::path& file, std::string_view bytes) { write_file(file, BytePieces(&bytes, 1)); }

GrowingFile::GrowingFile(fs::path file) : name_(std::move(file)), target_(link_chain(name_).back()) {
  std::error_code error;
  if (const auto old = os::file_status(name_, error); old && old->type != fs::file_type::regular) {
    throw Error({.file = name_.string()}, "cannot write the file: it is a folder, a pipe or a device");
  }
  const fs::path folder = folder_of(target_);
  check(make_folder(folder));
  file_.emplace(folder, os::File::Mode::unnamed, error);
  if (!error) return;
  check(make_draft(folder, draft_, [&] {
    file_.emplace(draft_, os::File::Mode::create, error);
    return error;
  }));
}

GrowingFile::~GrowingFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void GrowingFile::check(std::error_code error) const {
  if (error) fail_on_file(name_, "write", error);
}

void GrowingFile::append(std::string_view bytes) {
  check(file_->write(bytes));
  size_ += bytes.size();
}

void GrowingFile::replace(uint64_t offset, std::string_view bytes) { check(file_->write_at(offset, bytes)); }

void GrowingFile::finish() {
  if (draft_.empty()) check(make_draft(folder_of(target_), draft_, [&] { return file_->give_name(draft_); }));
  check(file_->close());
  std::error_code error;
  if (const auto old = os::file_status(target_, error)) fs::permissions(draft_, old->permissions, error);
  fs::rename(draft_, target_, error);
  check(error);
  draft_.clear();
}

std::string extension_of(const fs::path& file) { return lower_case(file.extension().native()); }

fs::path path_from_text(std::string_view text) {
  std::string path(text);
  std::ranges::replace(path, '\\', '/');
  return path;
}

}  // namespace tessera
