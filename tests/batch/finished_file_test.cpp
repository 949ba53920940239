#include "batch/finished_file.hpp"

#include <doctest/doctest.h>

#include "support/scratch_folder.hpp"
#include "tessera/query.hpp"

namespace tessera {

TEST_CASE("every output is finished when it is whole, and at no shorter length") {
  const test::ScratchFolder folder;
  Scene scene{.image = {.width = 7, .height = 5}, .objects = {{.name = "ball", .mesh = make_shape(Shape::sphere)}}};
  Renderer renderer;
  write_png(folder / "picture.png", renderer.render(scene));
  Inspector inspector(renderer, scene);
  write_ids(folder / "ids.npy", inspector.ids());
  write_depth(folder / "depth.pfm", inspector.depth());
  write_normals(folder / "normals.npy", inspector.normals());

  for (const std::string name : {"picture.png", "ids.npy", "ids.npy.json", "depth.pfm", "normals.npy"}) {
    REQUIRE_MESSAGE(is_finished_file(folder / name), name);
    for (size_t size = file_size(folder / name); size-- > 0;) {
      resize_file(folder / name, size);
      REQUIRE_MESSAGE(!is_finished_file(folder / name), name, " cut to ", size);
    }
  }
}

TEST_CASE("a file of another kind is finished unless it is empty") {
  const test::ScratchFolder folder;
  CHECK(is_finished_file(folder.write("other.png", "a placeholder")));
  CHECK(is_finished_file(folder.write("no-ids.json", "[]\n")));
  CHECK_FALSE(is_finished_file(folder / "absent.png"));
  CHECK_FALSE(is_finished_file(folder.path()));
}

}  // namespace tessera
