#include "base/folders.hpp"

#include <doctest/doctest.h>

#include <thread>

#include "base/any_case.hpp"
#include "base/files.hpp"
#include "support/error_text.hpp"
#include "support/scratch_folder.hpp"

namespace tessera {

namespace fs = std::filesystem;

TEST_CASE("a walk follows links unless they lead back up, and enters no skipped folder") {
  const test::ScratchFolder folder;
  for (const char* name : {"top/b", "top/a/z", "top/_hidden/x", "elsewhere/y"}) folder.write(name, "");
  fs::create_directory_symlink("../elsewhere", folder / "top/out");
  fs::create_directory_symlink("..", folder / "top/a/up");
  const auto is_hidden = [](const fs::directory_entry& entry) { return entry.path().filename() == "_hidden"; };
  CHECK(files_below(folder / "top", is_hidden) == std::vector<std::string>{"a/z", "b", "out/y"});
  CHECK_REFUSED(files_below(folder / "absent"), "absent: error: cannot list the folder");
}

TEST_CASE("a chain of links ends at what is no link, or is cut off") {
  const test::ScratchFolder folder;
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("absent", folder / "second");
  fs::create_symlink("circle", folder / "circle");
  CHECK(link_chain(folder / "first") == std::vector{folder / "first", folder / "second", folder / "absent"});
  CHECK(link_chain(folder / "circle").back() == folder / "circle");
}

TEST_CASE("being inside a folder is judged with links resolved") {
  const test::ScratchFolder folder;
  folder.write("root/file", "");
  folder.write("root2/file", "");
  fs::create_directory_symlink("../root2", folder / "root/out");
  fs::create_directory_symlink("root", folder / "alias");
  CHECK(is_inside(folder / "root/file", folder / "alias/"));
  CHECK_FALSE(is_inside(folder / "root2/file", folder / "root"));
  CHECK_FALSE(is_inside(folder / "root/out/file", folder / "root"));
  CHECK_FALSE(is_inside(folder / "root/../root2/file", folder / "root"));
}

TEST_CASE("paths are found in another letter case") {
  const test::ScratchFolder folder;
  folder.write("Maps/Wood.PNG", "");
  folder.write("Maps/wood.Png", "");
  CHECK(find_in_any_case(folder / path_from_text("maps\\WOOD.png")) == folder / "Maps/Wood.PNG");
  CHECK(find_in_any_case(folder / "maps/wood.Png") == folder / "Maps/wood.Png");
  CHECK_FALSE(find_in_any_case(folder / "maps/stone.png"));
}

TEST_CASE("a new file is found in another case, however soon after a search it appears") {
  const test::ScratchFolder folder;
  for (int i = 0; i < 50; ++i) {
    if (i % 25 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(40));  // So that the listing is kept.
    const std::string number = std::to_string(i);
    REQUIRE_FALSE(find_in_any_case(folder / ("map" + number)));
    const fs::path file = folder.write("MAP" + number, "");
    REQUIRE(find_in_any_case(folder / ("map" + number)) == file);
  }
}

TEST_CASE("a listing that is held is not made again") {
  const test::ScratchFolder folder;
  {
    const HeldListings held;
    CHECK_FALSE(find_in_any_case(folder / "map"));
    folder.write("MAP", "");
    CHECK_FALSE(find_in_any_case(folder / "map"));
    CHECK(find_in_any_case(folder / "MAP"));
  }
  CHECK(find_in_any_case(folder / "map"));
}

}  // namespace tessera
