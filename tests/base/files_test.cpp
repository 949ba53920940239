#include "base/files.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/thread_pool.hpp"
#include "support/error_text.hpp"
#include "support/scratch_folder.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

size_t entry_count(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

TEST_CASE("files of any size are read whole") {
  const test::ScratchFolder folder;
  for (const size_t size : {0, 1, 4096, 3'000'001}) {
    std::string bytes(size, '\0');
    for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    const fs::path file = folder.write("file", bytes);
    CHECK((read_file(file) == bytes));
    CHECK((FileBytes(file).view() == bytes));
  }
}

TEST_CASE("a large file that is read in pieces is whole") {
  const test::ScratchFolder folder;
  std::string bytes;
  for (int i = 0; bytes.size() < 9'000'000; ++i) bytes += std::to_string(i);
  ThreadPool threads(3);
  CHECK((FileBytes(folder.write("file", bytes), &threads).view() == bytes));
}

TEST_CASE("what is not a file is refused without waiting for it") {
  const test::ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_REFUSED(read_file(folder / "absent.png"), "absent.png: error: cannot read the file: no such file");
  CHECK_REFUSED(read_file(folder.path()), "it is a folder");
  CHECK_REFUSED(FileBytes(folder / "pipe"), "not a regular file");
}

TEST_CASE("a pipe can be written, and read where that is asked for") {
  const test::ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const std::string bytes(300'000, 'x');
  std::thread writer([&] { write_file(folder / "pipe", bytes); });
  CHECK((read_file(folder / "pipe", Pipes::accept) == bytes));
  writer.join();
  CHECK(fs::is_fifo(folder / "pipe"));
}

TEST_CASE("writing makes folders, and keeps links and permissions") {
  const test::ScratchFolder folder;
  write_file(folder / "a/b/file", "first");
  fs::permissions(folder / "a/b/file", fs::perms::owner_all);
  fs::create_symlink("a/b/file", folder / "link");
  write_file(folder / "link", "second");
  CHECK(folder.read("a/b/file") == "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(folder / "a/b/file").permissions() == fs::perms::owner_all);
  CHECK(entry_count(folder / "a/b") == 1);

  fs::create_symlink("later", folder / "dangling");
  write_file(folder / "dangling", "third");
  CHECK(folder.read("later") == "third");

  CHECK_REFUSED(write_file(folder / "a", ""), "it is a folder");
  CHECK_REFUSED(write_file(folder / "later/file", ""), "is a file, not a folder");
}

TEST_CASE("a file that is already open, as standard output may be, is written through") {
  const test::ScratchFolder folder;
  const int descriptor = open(folder.write("log", "before ").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(descriptor), "after");
  close(descriptor);
  CHECK(folder.read("log") == "before after");
}

TEST_CASE("a write that fails part way leaves the old file and nothing else") {
  const test::ScratchFolder folder;
  const fs::path file = folder.write("file", "old");
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{1000, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = test::error_text([&] { write_file(file, std::string(5000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);
  CHECK_MENTIONS(message, "cannot write");
  CHECK(folder.read("file") == "old");
  CHECK(entry_count(folder.path()) == 1);
}

}  // namespace
}  // namespace tessera
