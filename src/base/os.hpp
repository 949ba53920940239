// All that Tessera asks of the operating system beyond the C++ library. Only the files in os/ include its headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

namespace tessera::os {

// Files. A call that fails says why in an error code.

enum class Stream { in, out, err };

/// The same for every name of one file.
using FileId = std::pair<uint64_t, uint64_t>;

struct FileStatus {
  std::filesystem::file_type type;  ///< `regular`, `directory`, `fifo`, or else `unknown`.
  std::filesystem::perms permissions;
  FileId id;
  uint64_t size;
  int64_t changed_ns;  ///< When its contents or attributes last changed, since the system clock's epoch.
};

/// Follows links.
std::optional<FileStatus> file_status(const std::filesystem::path& path, std::error_code& error);
std::optional<FileStatus> file_status(Stream stream);

/// Whether `link` is one of those, such as the one behind /dev/stdout, that stand for a file that is already open.
bool stands_for_open_file(const std::filesystem::path& link);

class File {
 public:
  enum class Mode {
    read,       ///< Never waits for a pipe's writer.
    read_pipe,  ///< Waits for one.
    append,
    overwrite,  ///< Empties a file that exists.
    create,     ///< Fails if the file exists.
    unnamed,    ///< In the folder `path`. It vanishes unless it is given a name. Not every file system has these.
  };

  File(const std::filesystem::path& path, Mode mode, std::error_code& error);
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File() { close(); }

  /// Returns how much of `bytes` it filled, which is 0 only at the end of the file or on failure.
  size_t read_some(std::span<char> bytes, std::error_code& error) const;
  /// Whether it filled all of `bytes`. Several threads may call it at once.
  bool read_at(uint64_t offset, std::span<char> bytes) const;
  /// A hint that this many bytes will be written to an empty file. Its size stays as it is.
  void reserve(size_t bytes) const;
  std::error_code write(std::string_view bytes) const;
  /// Over bytes that have been written.
  std::error_code write_at(uint64_t offset, std::string_view bytes) const;
  std::error_code give_name(const std::filesystem::path& name) const;
  /// A network file system may report a failed write only here.
  std::error_code close();

 private:
  int descriptor_;
};

/// As `File::read_some`: it waits for one byte, and takes all that have arrived.
size_t read_some_input(std::span<char> bytes, std::error_code& error);
/// Unbuffered, and takes no memory.
std::error_code write(Stream stream, std::string_view bytes);
bool is_terminal(Stream stream);

// Memory.

inline constexpr size_t kHugePage = size_t{2} << 20;

/// Zeroed pages, which take no room until they are touched. Null if there are none.
void* map_pages(size_t bytes);
void unmap_pages(void* start, size_t bytes);
/// Asks for huge pages wherever a whole one fits in this range.
void prefer_huge_pages(void* start, size_t bytes);
/// Runs `work` on a thread whose stack has this size, waits for it, and passes on what it throws.
void run_with_stack(size_t bytes, const std::function<void()>& work);

// The process.

int process_id();
/// How many processors its affinity mask has.
int allowed_processors();
/// Its control groups' least quota of processor time, rounded up to whole processors.
std::optional<int> processor_quota();
/// The machine's memory in bytes, or less if a control group or a limit on address space says so.
uint64_t usable_memory();

/// Makes a write to a closed pipe, or past the limit on a file's size, fail where it would have killed the process.
void ignore_write_signals();
/// The next file to be opened would get a closed standard stream's number, and with it whatever is printed. This takes
/// those numbers, in such a way that using the streams still fails.
void occupy_closed_streams();

}  // namespace tessera::os
