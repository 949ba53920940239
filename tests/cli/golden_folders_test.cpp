// Which files `tessera test` takes for scenes, and which it writes or removes.
#include "golden_project.hpp"

namespace tessera::test {
namespace {

std::string with_replaced(std::string text, const std::string& old_text, const std::string& new_text) {
  const size_t place = text.find(old_text);
  REQUIRE(place != std::string::npos);
  return text.replace(place, old_text.size(), new_text);
}

TEST_CASE_FIXTURE(GoldenProject, "a folder's scenes leave out includes, goldens and reports") {
  put("room");
  for (const char* name : {"scenes/_base.json", "scenes/_assets/a.json", "golden/a.json", "report/a.json"})
    write(name, "?");
  create_directory_symlink(path(), *this / "scenes/loop");
  CHECK(run({"test", ".", "--golden", "golden", "--report", "report", "--update"}) == 0);
  CHECK(has("golden/scenes/room.png"));
  CHECK(run({"test", ".", "--golden", "golden"}) == 0);
  CHECK_SAID("\n1 passed\n");
}

TEST_CASE_FIXTURE(GoldenProject, "a golden is named by its scene's path below the root") {
  put("sub/a.b");
  CHECK(run({"test", "scenes/sub/a.b.json", "--golden", "own", "--update"}) == 0);
  CHECK(has("own/a.b.png"));
  CHECK(run({"test", "scenes/sub/", "./scenes/sub/a.b.json", "--root", *this / "scenes", "--golden", "golden",
             "--update"}) == 0);
  CHECK_SAID("\n1 created\n");
  CHECK(has("golden/sub/a.b.png"));
}

TEST_CASE_FIXTURE(GoldenProject, "a run that would test nothing or the wrong thing is refused") {
  start_with({"a/room", "b/room"});
  create_directory(*this / "empty");
  const auto refuses = [&](std::vector<std::string> arguments, const std::string& reason) {
    arguments.insert(arguments.begin(), {"test", "--golden", "golden"});
    CHECK(run(arguments) == 2);
    CHECK_SAID(reason);
  };
  refuses({}, "no scenes given");
  refuses({"empty", "--prune"}, "no scenes found");
  refuses({"scenez", "--prune"}, "no such scene or folder");
  refuses({"scenes", "--root", "scenez", "--prune"}, "--root must be a folder");
  refuses({"scenes", "--root", "empty", "--prune"}, "not under the root");
  refuses({"scenes", "--filter", "room"}, "no scene matches");
  refuses({"scenes/a", "scenes/b"}, "would share the golden");
  refuses({"scenes", "--report", "golden/"}, "a folder of its own");
  refuses({"scenes", "--approve", "empty"}, "no report here");
  refuses({"scenes", "--approve", "empty", "--update"}, "can't go with");
  CHECK(test() == 0);
}

TEST_CASE_FIXTURE(GoldenProject, "shards split what the filter lets through") {
  for (const char* name : {"a", "b1", "b2", "b3"}) put(name);
  CHECK(test({"--update", "--filter", "b*", "--shard", "0/2"}) == 0);
  CHECK((has("golden/b1.png") && has("golden/b3.png")));
  CHECK_FALSE((has("golden/a.png") || has("golden/b2.png")));
  CHECK(test({"--filter", "b1.json", "--filter", "b3"}) == 0);
  CHECK_SAID("2 passed");
  CHECK(test({"--shard", "7/8"}) == 0);
}

TEST_CASE_FIXTURE(GoldenProject, "pruning removes only goldens that have no scene under the root") {
  start_with({"a", "b", "sub/c", "broken", "old"});
  write("scenes/broken.json", "{");
  remove(*this / "scenes/old.json");
  write("scenes/model.OBJ", "");
  const std::vector<std::string> others = {"golden/README.md", "golden/_logo.png", "golden/model.png",
                                           "elsewhere/d.png"};
  for (const std::string& name : others) write(name, read("golden/a.png"));
  create_directory_symlink(*this / "elsewhere", *this / "golden/link");

  SUBCASE("filtered") { CHECK(test({"--prune", "--filter", "a"}) == 0); }
  SUBCASE("a shard") { CHECK(test({"--prune", "--shard", "0/4"}) == 0); }
  SUBCASE("one folder") {
    CHECK(run({"test", "scenes/sub", "--root", "scenes", "--golden", "golden", "--prune"}) == 0);
  }
  CHECK_FALSE(has("golden/old.png"));
  for (const std::string name : {"a", "b", "sub/c", "broken"}) CHECK(has("golden/" + name + ".png"));
  for (const std::string& name : others) CHECK(has(name));
}

TEST_CASE_FIXTURE(GoldenProject, "goldens beside their scenes are told from textures") {
  put("old");
  REQUIRE(run({"render", "scenes/old.json", "-o", "scenes/unused.png"}) == 0);
  const std::string texture = read("scenes/unused.png");
  write("scenes/bricks.png", texture);
  put("bricks", {.more_objects = R"({"mesh": "cube", "scale": 8, "material": {"texture": "bricks.png"}},)"});
  CHECK(run({"test", "scenes", "--golden", "scenes", "--update"}) == 2);
  CHECK(read("scenes/bricks.png") == texture);

  remove(*this / "scenes/bricks.json");
  rename(*this / "scenes/old.json", *this / "scenes/new.json");
  REQUIRE(has("scenes/old.png"));
  CHECK(run({"test", "scenes", "--golden", "scenes", "--update", "--prune"}) == 0);
  CHECK_FALSE(has("scenes/old.png"));
  CHECK((has("scenes/unused.png") && has("scenes/bricks.png")));
}

TEST_CASE_FIXTURE(GoldenProject, "a reused report folder keeps nothing of the run before, and all else") {
  start_with({"sub/room"});
  put("sub/room", {.has_lamp = false});
  CHECK(test({"--report", "report"}) == 1);
  CHECK((has("report/pictures/sub/room.actual.png") && has("report/pictures/sub/room.diff.png")));
  write("report/pictures/mine.png", "mine");
  put("sub/room");
  CHECK(test({"--report", "report"}) == 0);
  CHECK_FALSE(has("report/pictures/sub"));
  CHECK(has("report/pictures/mine.png"));
  CHECK(test({"--approve", "report"}) == 0);
  CHECK(test() == 0);

  write("other/results.json", "{}");
  CHECK(test({"--report", "other"}) == 2);
  CHECK(read("other/results.json") == "{}");
}

TEST_CASE_FIXTURE(GoldenProject, "the reports of shards are approved together, elsewhere and without the scenes") {
  start_with({"a", "b"});
  for (const char* name : {"a", "b", "new"}) put(name, {.has_lamp = false});
  CHECK(test({"--shard", "0/2", "--report", "r0"}) == 1);
  CHECK(test({"--shard", "1/2", "--report", "r1"}) == 1);
  rename(*this / "r1", *this / "downloaded");
  rename(*this / "scenes", *this / "away");
  CHECK(test({"--approve", "r0", "--approve", "downloaded", "--filter", "b"}) == 0);
  CHECK_SAID("1 golden written");
  CHECK(run({"test", "away/a.json", "--golden", "golden", "--approve", "r0"}) == 0);
  CHECK_FALSE(has("golden/new.png"));
  CHECK(test({"--approve", "r0", "--approve", "downloaded"}) == 0);
  CHECK_SAID("1 golden written");

  CHECK(run({"test", "away", "--golden", "fresh", "--update"}) == 0);
  for (const std::string name : {"a.png", "b.png", "new.png"}) CHECK(read("golden/" + name) == read("fresh/" + name));
}

TEST_CASE_FIXTURE(GoldenProject, "approving refuses what is stale, damaged or outside the golden folder") {
  start_with({"a", "b"});
  for (const char* name : {"a", "b"}) put(name, {.has_lamp = false});
  REQUIRE(test({"--report", "report"}) == 1);
  const std::string results = read("report/results.json"), old_golden = read("golden/b.png");
  bool rest_is_approved = true;

  SUBCASE("a golden that has changed") {
    put("a", {.crate_x = 0});
    REQUIRE(test({"--update", "--filter", "a"}) == 0);
  }
  SUBCASE("a golden that has gone") { remove(*this / "golden/a.png"); }
  SUBCASE("another picture") { write("report/pictures/a.actual.png", old_golden); }
  SUBCASE("a link out of the folder") {
    rename(*this / "golden/a.png", *this / "outside.png");
    create_symlink(*this / "outside.png", *this / "golden/a.png");
  }
  SUBCASE("a path out of the folder") {
    write("report/a.actual.png", read("report/pictures/a.actual.png"));
    write("a.png", old_golden);
    write("report/results.json", with_replaced(results, R"("approval":{"scene":")", R"("approval":{"scene":"%2E./)"));
    rest_is_approved = false;
  }
  SUBCASE("results that are cut short") {
    write("report/results.json", results.substr(0, results.size() / 2));
    rest_is_approved = false;
  }
  const std::string golden = read("golden/a.png"), above = read("a.png");
  CHECK(test({"--approve", "report"}) == 2);
  CHECK(read("golden/a.png") == golden);
  CHECK(read("a.png") == above);
  CHECK((read("golden/b.png") != old_golden) == rest_is_approved);
}

}  // namespace
}  // namespace tessera::test
