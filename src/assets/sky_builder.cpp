#include "assets/sky_builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "assets/cube_faces.hpp"
#include "assets/texels.hpp"
#include "base/text.hpp"
#include "tessera/error.hpp"

namespace tessera {
namespace {

constexpr std::array<const char*, 6> kSkyFaceNames = {"right", "left", "top", "bottom", "front", "back"};

std::string size_text(const SampleGrid& samples) {
  return std::to_string(samples.width) + "x" + std::to_string(samples.height);
}

void copy_radiance_row(const SampleGrid& samples, int y, const Texel* texels, glm::vec3* out) {
  if (samples.type == SampleType::float32) {
    std::memcpy(out, samples.row(y), samples.width * sizeof(glm::vec3));
    return;
  }
  for (int x = 0; x < samples.width; ++x) out[x] = glm::vec3(texels[x].r, texels[x].g, texels[x].b) / float{kTexelOne};
}

// Fills all of `sky` but its borders from pictures of one size, and returns where each went.
std::vector<BorderedGrid> fill_sky(SkyImage& sky, std::span<const SkyPicture> pictures, ThreadPool& threads) {
  sky.width = pictures[0].samples.width;
  sky.height = pictures[0].samples.height;
  std::vector<BorderedGrid> grids(pictures.size(), {nullptr, sky.width, sky.height});
  sky.texels = Buffer<Texel>(grids.size() * grids[0].size());
  if (std::ranges::any_of(pictures, [](const SkyPicture& one) { return one.samples.type == SampleType::float32; })) {
    sky.radiance = Buffer<glm::vec3>(pictures.size() * sky.width * sky.height);
  }
  threads.for_each(pictures.size(), [&](size_t i, int) {
    const SampleGrid& samples = pictures[i].samples;
    grids[i].corner = &sky.texels[i * grids[i].size()];
    for_each_row(samples, threads, [&](int y) {
      const std::span<Texel> row(grids[i].row(y), sky.width);
      convert_color_row(samples, y, row.data());
      if (samples.channels % 2 == 0) std::ranges::for_each(row, [](Texel& texel) { texel.a = kTexelOne; });
      if (!sky.radiance.empty())
        copy_radiance_row(samples, y, row.data(), &sky.radiance[(i * sky.height + y) * sky.width]);
    });
  });
  return grids;
}

// The texel that border texel (x, y) of `face` lands on when it is folded over the cube's edge. Distances are in half
// texels, so the cube spans -side..side.
Texel texel_beyond_edge(std::span<const BorderedGrid> faces, int face, int x, int y) {
  const int side = faces[0].width;
  const auto offset = [side](int index) { return std::clamp(2 * index + 1 - side, -side, side); };
  const CubeFaceAxes& from = kCubeFaceAxes[face];
  const glm::ivec3 point = (side - 1) * from.outward + offset(x) * from.across + offset(y) * from.down;
  const auto along = [&](const glm::ivec3& axis) { return point.x * axis.x + point.y * axis.y + point.z * axis.z; };
  int other = 0;
  while (along(kCubeFaceAxes[other].outward) != side) ++other;
  const CubeFaceAxes& to = kCubeFaceAxes[other];
  return faces[other].row((along(to.down) + side - 1) / 2)[(along(to.across) + side - 1) / 2];
}

void fill_face_border(std::span<const BorderedGrid> faces, int face) {
  const BorderedGrid& grid = faces[face];
  const int side = grid.width;
  for (const int edge : {-1, side}) {
    for (int i = 0; i < side; ++i) {
      grid.row(edge)[i] = texel_beyond_edge(faces, face, i, edge);
      grid.row(i)[edge] = texel_beyond_edge(faces, face, edge, i);
    }
  }
  for (const int y : {-1, side}) {
    for (const int x : {-1, side}) {
      const int inner_x = std::clamp(x, 0, side - 1);
      const int inner_y = std::clamp(y, 0, side - 1);
      const auto mean = [&](int16_t Texel::*channel) {
        const int sum =
            grid.row(inner_y)[inner_x].*channel + grid.row(inner_y)[x].*channel + grid.row(y)[inner_x].*channel;
        return static_cast<int16_t>((sum + 1) / 3);
      };
      grid.row(y)[x] = {mean(&Texel::r), mean(&Texel::g), mean(&Texel::b), kTexelOne};
    }
  }
}

void check_sky_faces(const std::array<SkyPicture, 6>& faces) {
  const auto count_alike = [&](const SkyPicture& face) {
    return std::ranges::count(faces, face.samples.width, [](const SkyPicture& other) { return other.samples.width; });
  };
  // The face to blame is the odd one out, even if it comes first.
  const SkyPicture& usual = *std::ranges::max_element(faces, {}, count_alike);
  const auto fail = [&](size_t face, const std::string& objection) {
    throw Error({.file = faces[face].file}, std::string("the sky's ") + kSkyFaceNames[face] + " face is " +
                                                size_text(faces[face].samples) + ", but " + objection);
  };
  const std::string mismatch = (usual.file.empty() ? "another" : printable(usual.file)) + " is " +
                               size_text(usual.samples) + "; all six must be of one size";
  for (size_t i = 0; i < faces.size(); ++i) {
    const SampleGrid& samples = faces[i].samples;
    if (samples.width != samples.height || samples.width == 0) fail(i, "each face must be a square picture");
    if (samples.width != usual.samples.width) fail(i, mismatch);
  }
}

}  // namespace

std::shared_ptr<const SkyImage> make_cube_sky(const std::array<SkyPicture, 6>& faces, ThreadPool& threads) {
  check_sky_faces(faces);
  auto sky = std::make_shared<SkyImage>();
  const std::vector<BorderedGrid> grids = fill_sky(*sky, faces, threads);
  for (int face = 0; face < 6; ++face) fill_face_border(grids, face);
  return sky;
}

std::shared_ptr<const SkyImage> make_unfolded_sky(const SkyPicture& picture, ThreadPool& threads) {
  const SampleGrid& samples = picture.samples;
  if (3 * samples.width == 4 * samples.height) {
    constexpr glm::ivec2 kCellsOfCross[6] = {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    const int side = samples.width / 4;
    std::array<SkyPicture, 6> faces;
    for (size_t i = 0; i < faces.size(); ++i) {
      faces[i].samples = samples.cropped({kCellsOfCross[i].x * side, kCellsOfCross[i].y * side, side, side});
    }
    return make_cube_sky(faces, threads);
  }
  // Scaling a panorama to an odd width leaves it a pixel off.
  if (std::abs(samples.width - 2 * samples.height) > 1 || samples.width == 1) {
    throw Error({.file = picture.file},
                "a sky in one image must be a 4:3 cross or a 2:1 panorama, but this is " + size_text(samples));
  }
  auto sky = std::make_shared<SkyImage>();
  sky->layout = SkyLayout::panorama;
  const BorderedGrid grid = fill_sky(*sky, {&picture, 1}, threads).front();
  grid.wrap_columns();
  grid.copy_row(0, -1);
  grid.copy_row(grid.height - 1, grid.height);
  return sky;
}

std::shared_ptr<const SkyImage> make_sky_image(const std::array<Image, 6>& faces) {
  std::array<SkyPicture, 6> pictures;
  for (size_t i = 0; i < faces.size(); ++i) pictures[i].samples = SampleGrid::view_of(faces[i]);
  ThreadPool calling_thread(1);
  return make_cube_sky(pictures, calling_thread);
}

}  // namespace tessera
