// Running scenes against goldens: statuses, exit codes, tolerances and what a failure says.
#include "golden/golden_file.hpp"
#include "golden_project.hpp"
#include "image/png_writer.hpp"

namespace tessera::test {
namespace {

TEST_CASE_FIXTURE(GoldenProject, "the whole cycle: missing, update, pass, change, fail, approve, prune") {
  put("room");
  put("sub/hall");
  CHECK(test() == 1);
  CHECK_SAID("2 missing");
  CHECK_FALSE(has("golden"));

  CHECK(test({"--update"}) == 0);
  CHECK(test() == 0);
  CHECK_SAID("2 passed");
  CHECK(run({"render", "scenes/sub/hall.json", "-o", "hall.png"}) == 0);
  CHECK(run({"compare", "hall.png", "golden/sub/hall.png"}) == 0);

  put("room", {.crate_x = -12, .has_lamp = false});
  CHECK(test({"--report", "report"}) == 1);
  CHECK_SAID("crate: moved, 60 px; lamp: gone, 36 px\n");
  CHECK_SAID("tessera test --golden golden --approve report");
  CHECK(test({"--approve", "report"}) == 0);
  CHECK(test() == 0);

  remove(*this / "scenes/sub/hall.json");
  CHECK(test() == 0);
  CHECK_SAID("golden/sub/hall.png: it has no scene");
  CHECK(has("golden/sub/hall.png"));
  CHECK(test({"--prune"}) == 0);
  CHECK_FALSE(has("golden/sub"));
  CHECK(has("golden/room.png"));
}

TEST_CASE_FIXTURE(GoldenProject, "a failure names what changed and nothing else") {
  start_with({"room"});
  std::string expected;
  SUBCASE("a colour") {
    put("room", {.crate_color = "#c08041"});
    expected = " crate: changed colour, 100 px\n";
  }
  SUBCASE("an unpickable newcomer") {
    put("room", {.more_objects = R"({"name": "box", "mesh": "cube", "scale": 4, "pickable": false},)"});
    expected = " box: appeared, 16 px\n";
  }
  SUBCASE("a move that hides another object") {
    put("room", {.crate_x = 15});
    expected = " crate: moved, 200 px\n";
  }
  CHECK(test() == 1);
  CHECK_SAID(expected);
  CHECK_FALSE(said("wall"));
  CHECK_FALSE(said("lamp"));
}

TEST_CASE_FIXTURE(GoldenProject, "soft edges are put down to the object that moved") {
  put("room");
  REQUIRE(test({"--update", "--samples", "4"}) == 0);
  put("room", {.crate_x = -14.7});
  CHECK(test({"--samples", "4"}) == 1);
  CHECK_SAID(" crate: moved, 20 px\n");
}

TEST_CASE_FIXTURE(GoldenProject, "a changed camera or size is named") {
  start_with({"room"});
  CHECK(test({"--set", "/camera/height=40"}) == 1);
  CHECK_SAID("the camera changed");
  CHECK(test({"--size", "32x32", "--report", "report"}) == 1);
  CHECK_SAID("the size is 32x32 and should be 64x32");
}

TEST_CASE_FIXTURE(GoldenProject, "a golden works whatever became of its chunk") {
  start_with({"room"});
  Image picture = read_image(*this / "golden/room.png");
  IdChunk chunk = find_id_chunk(read("golden/room.png")).value_or(IdChunk());
  std::string data, note = "the golden has no id picture";
  SUBCASE("none") {}
  SUBCASE("damaged") { data = "\x01\x20 nonsense"; }
  SUBCASE("of another revision") {
    chunk.pixel_revision = 1;
    data = encode_id_chunk(chunk);
    note = "pixel revision 1 ";
  }
  SUBCASE("stale") {
    --picture.at(0, 0).r;
    data = encode_id_chunk(chunk);
    note = "the golden was edited";
  }
  const std::string golden =
      data.empty() ? encode_png(picture) : encode_png(picture, {.chunks = {{kIdChunkType, data}}});
  write("golden/room.png", golden);
  CHECK(test() == (note == "the golden was edited" ? 1 : 0));
  CHECK(test({"--tolerance", "1", "--update"}) == 0);
  CHECK(read("golden/room.png") == golden);

  put("room", {.has_lamp = false});
  CHECK(test() == 1);
  CHECK_SAID(note);
  CHECK(said("lamp") == note.starts_with("pixel revision"));
}

TEST_CASE_FIXTURE(GoldenProject, "a broken scene gives exit 2 even beside a failure, and stops no other") {
  start_with({"a", "b", "c"});
  SUBCASE("bad JSON") { write("scenes/a.json", "{\"objects\": ["); }
  SUBCASE("a warning") { write("scenes/a.json", "{}"); }
  SUBCASE("a pick outside the picture") { put("a", {.test = R"({"picks": [{"pixel": [64, 0], "object": null}]})"}); }
  put("b", {.has_lamp = false});
  const std::string golden = read("golden/a.png");
  CHECK(test() == 2);
  CHECK_SAID("scenes/a.json");
  CHECK_SAID("1 broken, 1 failed, 1 passed");
  CHECK(test({"--update", "--prune"}) == 2);
  CHECK_SAID("1 broken, 1 updated, 1 passed");
  CHECK(read("golden/a.png") == golden);
}

TEST_CASE_FIXTURE(GoldenProject, "an unreadable golden is an error that updating or approving mends") {
  put("room");
  write("golden/room.png", "version https://git-lfs.github.com/spec/v1\n");
  CHECK(test({"--report", "report"}) == 2);
  CHECK_SAID("git lfs pull");
  SUBCASE("updating") { CHECK(test({"--update"}) == 0); }
  SUBCASE("approving") { CHECK(test({"--approve", "report"}) == 0); }
  CHECK(test() == 0);
}

TEST_CASE_FIXTURE(GoldenProject, "updating touches only the goldens that don't match") {
  start_with({"same", "tolerated", "changed"});
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(100);
  for (const auto& golden : std::filesystem::directory_iterator(*this / "golden"))
    last_write_time(golden.path(), long_ago);
  const auto stamp = last_write_time(*this / "golden/same.png");
  put("tolerated", {.crate_color = "#c08041", .test = R"({"tolerance": 1})"});
  put("changed", {.crate_color = "#c08041"});
  CHECK(test({"--update"}) == 0);
  CHECK(last_write_time(*this / "golden/same.png") == stamp);
  CHECK(last_write_time(*this / "golden/tolerated.png") == stamp);
  CHECK(last_write_time(*this / "golden/changed.png") != stamp);
}

TEST_CASE_FIXTURE(GoldenProject, "a golden's bytes don't depend on the threads") {
  put("room");
  CHECK(test({"--update", "--threads", "1"}) == 0);
  CHECK(run({"test", "scenes", "--golden", "other", "--update", "--threads", "5"}) == 0);
  CHECK(read("golden/room.png") == read("other/room.png"));
}

TEST_CASE_FIXTURE(GoldenProject, "picks are checked, also while updating") {
  const std::string shelf = R"({"name": "shelf", "children": [)" + Room::square("jar", 0, 1, 4, "#0f0") + "]},";
  put("room", {.more_objects = shelf, .test = R"({"picks": [{"pixel": [32, 16], "object": "shelf"},
                                                            {"pixel": [32, 16], "object": "jar"}]})"});
  CHECK(test({"--update"}) == 0);
  put("room", {.test = R"({"picks": [{"pixel": [17, 16], "object": "lamp"}, {"pixel": [0, 0], "object": null}]})"});
  CHECK(test({"--update"}) == 1);
  CHECK(test() == 1);
  CHECK_SAID(R"(pick at 17,16: expected "lamp", found "crate")");
  CHECK_SAID(R"(pick at 0,0: expected nothing, found "wall")");
  CHECK_FALSE(said("differ"));
}

TEST_CASE_FIXTURE(GoldenProject, "a scene's own tolerances win, and all in force are printed") {
  start_with({"room"});
  put("room", {.crate_color = "#c08043"});
  CHECK(test({"--tolerance", "3", "--max-pixels", "0.5%", "--ignore", "1,2,3,4", "--quiet"}) == 0);
  CHECK_SAID("[tolerance 3, max pixels 0.5%, ignore 1,2,3,4]");
  CHECK(test({"--min-ssim", "0.9"}) == 0);
  CHECK_SAID("[min SSIM 0.9]");
  put("room", {.crate_color = "#c08043", .test = R"({"tolerance": 0})"});
  CHECK(test({"--tolerance", "3"}) == 1);
  CHECK(test({"--min-ssim", "0.9"}) == 1);
  put("room", {.crate_color = "#c08043", .test = R"({"ignore": [[12, 11, 10, 10]]})"});
  CHECK(test() == 0);
  CHECK_SAID("[ignore 12,11,10,10]");
}

}  // namespace
}  // namespace tessera::test
