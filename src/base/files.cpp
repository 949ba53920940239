#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on_file(const fs::path& file, const std::string& action, int code) {
  std::string reason = std::generic_category().message(code);
  if (code == ENOENT) reason = "no such file or folder";
  if (code == EISDIR) reason = "it is a folder";
  if (code == ENOTDIR) reason = "part of its path is a file, not a folder";
  if (code == EACCES) reason = "permission denied";
  if (code == ENOSPC) reason = "the disk is full (no space left on device)";
  throw Error({.file = file.string()}, "cannot " + action + ": " + reason);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  /// A network file system may report a failed write only here.
  bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

struct ReadableFile {
  Descriptor descriptor;
  size_t size;  // 0 for a pipe.
};

ReadableFile open_for_reading(const fs::path& file, Pipes pipes) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) fail_on_file(file, "read the file", errno);
  if (S_ISDIR(status.st_mode)) fail_on_file(file, "read the file", EISDIR);
  const bool is_pipe = pipes == Pipes::accept && S_ISFIFO(status.st_mode);
  if (!S_ISREG(status.st_mode) && !is_pipe) {
    throw Error({.file = file.string()}, "cannot read the file: it is a pipe or a device, not a regular file");
  }
  Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | (is_pipe ? 0 : O_NONBLOCK)));
  if (!descriptor.is_open()) fail_on_file(file, "read the file", errno);
  return {std::move(descriptor), is_pipe ? 0 : static_cast<size_t>(status.st_size)};
}

// Returns less than `size` only at the end of the file.
size_t read_up_to(int descriptor, char* bytes, size_t size, const fs::path& file) {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = read(descriptor, bytes + done, size - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_on_file(file, "read the file", errno);
    if (count > 0) done += count;
  }
  return done;
}

std::string read_to_end(int descriptor, size_t expected_size, const fs::path& file) {
  constexpr size_t kLeastGrowth = 4096;
  std::string bytes(expected_size + 1, '\0');
  for (size_t size = 0;; bytes.resize(2 * size + kLeastGrowth)) {
    size += read_up_to(descriptor, bytes.data() + size, bytes.size() - size, file);
    if (size < bytes.size()) {
      bytes.resize(size);
      return bytes;
    }
  }
}

bool write_all(const Descriptor& descriptor, BytePieces pieces) {
  for (std::string_view bytes : pieces) {
    while (!bytes.empty()) {
      const ssize_t count = write(descriptor.number(), bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(count);
    }
  }
  return true;
}

// What `file` finally links to, which need not exist. Absent for the likes of /dev/stdout: they stand for a file that
// is already open, and whoever opened it would not see a replacement.
std::optional<fs::path> replaceable_target(fs::path file) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMaxLinks && fs::is_symlink(file, error); ++i) {
    if (fs::canonical(file.parent_path(), error).native().starts_with("/proc/")) return std::nullopt;
    file = file.parent_path() / fs::read_symlink(file, error);
  }
  return file;
}

constexpr mode_t kNewFileMode = 0666;

// The file has no name until it is complete, so a killed process leaves nothing behind. Not every file system can.
bool write_then_name(const fs::path& name, BytePieces bytes) {
  const Descriptor unnamed(open(name.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  const std::string handle = "/proc/self/fd/" + std::to_string(unnamed.number());
  return unnamed.is_open() && write_all(unnamed, bytes) &&
         linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

// False leaves the reason in errno.
bool write_new_file(const fs::path& name, BytePieces bytes) {
  if (write_then_name(name, bytes)) return true;
  Descriptor named(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
  return named.is_open() && write_all(named, bytes) && named.close();
}

// Returns 0 or the reason for failing.
int replace_file(const fs::path& target, BytePieces bytes, std::optional<mode_t> mode) {
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return error.value() == EEXIST ? ENOTDIR : error.value();
  // With nothing to replace there need be no draft, which a kill at the wrong moment would leave lying.
  if (!mode && write_then_name(folder / target.filename(), bytes)) return 0;

  // Containers and machines that share a folder may share process numbers too, so a name can be taken.
  const size_t thread = std::hash<std::thread::id>{}(std::this_thread::get_id());
  const std::string stem = ".tessera-" + std::to_string(getpid()) + "-" + std::to_string(thread) + "-";
  for (int attempt = 0;; ++attempt) {
    const fs::path draft = folder / (stem + std::to_string(attempt));
    const bool written = write_new_file(draft, bytes);
    if (!written && errno == EEXIST) continue;
    if (written && mode) chmod(draft.c_str(), *mode);
    if (written && rename(draft.c_str(), target.c_str()) == 0) return 0;
    const int code = errno;
    unlink(draft.c_str());
    return code;
  }
}

std::optional<fs::path> find_entry_in_any_case(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return name;
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path other = entry->path().filename();
    if (equal_ignoring_case(other.native(), name.native()) && (!found || other < *found)) found = other;
  }
  return found;
}

}  // namespace

std::string read_file(const fs::path& file, Pipes pipes) {
  const ReadableFile opened = open_for_reading(file, pipes);
  return read_to_end(opened.descriptor.number(), opened.size, file);
}

std::string read_standard_input() { return read_to_end(STDIN_FILENO, 0, "standard input"); }

FileBytes::FileBytes(const fs::path& file, ThreadPool* threads) {
  const ReadableFile opened = open_for_reading(file, Pipes::refuse);
  bytes_ = Buffer<char>(opened.size);
  constexpr size_t kPiece = size_t{4} << 20;
  std::atomic<bool> whole = threads != nullptr && opened.size > kPiece;
  if (whole) {
    threads->for_ranges(opened.size, kPiece, [&](size_t begin, size_t end) {
      const ssize_t count = pread(opened.descriptor.number(), &bytes_[begin], end - begin, static_cast<off_t>(begin));
      if (count != static_cast<ssize_t>(end - begin)) whole = false;
    });
  }
  // If a piece fell short, reading from the start finds out why.
  size_ = whole ? opened.size : read_up_to(opened.descriptor.number(), bytes_.data(), bytes_.size(), file);
}

void refuse_lfs_pointer(std::string_view bytes, const fs::path& file) {
  if (!bytes.starts_with("version https://git-lfs.")) return;
  throw Error({.file = file.string()}, "this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`");
}

void write_file(const fs::path& file, BytePieces bytes) {
  struct stat status {};
  const bool exists = stat(file.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) fail_on_file(file, "write the file", errno);
  if (!file.has_filename()) fail_on_file(file, "write the file", EISDIR);

  const std::optional<fs::path> target = replaceable_target(file);
  if (target && (!exists || S_ISREG(status.st_mode))) {
    const int code = replace_file(*target, bytes, exists ? std::optional(status.st_mode & ACCESSPERMS) : std::nullopt);
    if (code != 0) fail_on_file(file, "write the file", code);
    return;
  }
  Descriptor stream(open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!stream.is_open() || !write_all(stream, bytes) || !stream.close()) fail_on_file(file, "write the file", errno);
}

void write_file(const fs::path& file, std::string_view bytes) { write_file(file, BytePieces(&bytes, 1)); }

fs::path path_from_text(std::string_view text) {
  std::string path(text);
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::optional<fs::path> find_in_any_case(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  fs::path found = path.root_path();
  for (const fs::path& name : path.relative_path()) {
    const std::optional<fs::path> entry = find_entry_in_any_case(found, name);
    if (!entry) return std::nullopt;
    found /= *entry;
  }
  return fs::exists(found, error) ? std::optional(found) : std::nullopt;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  std::error_code path_error;
  std::error_code folder_error;
  const fs::path inner = fs::canonical(path, path_error);
  const fs::path outer = fs::canonical(folder.empty() ? "." : folder, folder_error);
  if (path_error || folder_error) return false;
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

}  // namespace tessera
