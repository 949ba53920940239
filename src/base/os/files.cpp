#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <string>

#include "base/folders.hpp"
#include "base/os.hpp"

namespace tessera::os {
namespace {

namespace fs = std::filesystem;

static_assert(static_cast<int>(Stream::in) == STDIN_FILENO && static_cast<int>(Stream::out) == STDOUT_FILENO &&
              static_cast<int>(Stream::err) == STDERR_FILENO);

std::error_code error_unless(bool succeeded) { return {succeeded ? 0 : errno, std::generic_category()}; }

fs::file_type type_of(mode_t mode) {
  if (S_ISREG(mode)) return fs::file_type::regular;
  if (S_ISDIR(mode)) return fs::file_type::directory;
  return S_ISFIFO(mode) ? fs::file_type::fifo : fs::file_type::unknown;
}

FileStatus status_from(const struct stat& status) {
  return {.type = type_of(status.st_mode),
          .permissions = static_cast<fs::perms>(status.st_mode) & fs::perms::all,
          .id = {status.st_dev, status.st_ino},
          .size = static_cast<uint64_t>(status.st_size),
          .changed_ns = int64_t{status.st_ctim.tv_sec} * 1'000'000'000 + status.st_ctim.tv_nsec};
}

int open_flags(File::Mode mode) {
  switch (mode) {
    case File::Mode::read: return O_RDONLY | O_NONBLOCK;
    case File::Mode::read_pipe: return O_RDONLY;
    case File::Mode::append: return O_WRONLY | O_APPEND;
    case File::Mode::overwrite: return O_WRONLY | O_TRUNC;
    case File::Mode::create: return O_WRONLY | O_CREAT | O_EXCL;
    case File::Mode::unnamed: break;
  }
  return O_WRONLY | O_TMPFILE;
}

// After a failed read or write. Another program that shares a stream may have made it non-blocking.
bool wait_to_retry(pollfd wanted) {
  if (errno != EAGAIN) return errno == EINTR;
  poll(&wanted, 1, -1);
  return true;
}

size_t read_descriptor(int descriptor, std::span<char> bytes, std::error_code& error) {
  assert(!bytes.empty());
  ssize_t count = 0;
  do {
    count = read(descriptor, bytes.data(), bytes.size());
  } while (count < 0 && wait_to_retry({.fd = descriptor, .events = POLLIN}));
  error = error_unless(count >= 0);
  return error ? 0 : count;
}

std::error_code write_descriptor(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !wait_to_retry({.fd = descriptor, .events = POLLOUT})) break;
    if (count > 0) bytes.remove_prefix(count);
  }
  return error_unless(bytes.empty());
}

}  // namespace

std::optional<FileStatus> file_status(const fs::path& path, std::error_code& error) {
  struct stat status {};
  error = error_unless(stat(path.c_str(), &status) == 0);
  return error ? std::nullopt : std::optional(status_from(status));
}

std::optional<FileStatus> file_status(Stream stream) {
  struct stat status {};
  return fstat(static_cast<int>(stream), &status) != 0 ? std::nullopt : std::optional(status_from(status));
}

bool stands_for_open_file(const fs::path& link) {
  return link.has_parent_path() && resolved(link.parent_path()).native().starts_with("/proc/");
}

File::File(const fs::path& path, Mode mode, std::error_code& error)
    : descriptor_(open(path.c_str(), open_flags(mode) | O_CLOEXEC, DEFFILEMODE)) {
  error = error_unless(descriptor_ >= 0);
}

size_t File::read_some(std::span<char> bytes, std::error_code& error) const {
  return read_descriptor(descriptor_, bytes, error);
}

bool File::read_at(uint64_t offset, std::span<char> bytes) const {
  return pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

void File::reserve(size_t bytes) const { fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)); }

std::error_code File::write(std::string_view bytes) const { return write_descriptor(descriptor_, bytes); }

std::error_code File::write_at(uint64_t offset, std::string_view bytes) const {
  return error_unless(pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes));
}

std::error_code File::give_name(const fs::path& name) const {
  const std::string handle = "/proc/self/fd/" + std::to_string(descriptor_);
  return error_unless(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0);
}

std::error_code File::close() { return error_unless(descriptor_ < 0 || ::close(std::exchange(descriptor_, -1)) == 0); }

size_t read_some_input(std::span<char> bytes, std::error_code& error) {
  return read_descriptor(STDIN_FILENO, bytes, error);
}

std::error_code write(Stream stream, std::string_view bytes) {
  assert(stream != Stream::in);
  return write_descriptor(static_cast<int>(stream), bytes);
}

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0; }

}  // namespace tessera::os
