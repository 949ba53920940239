#include "assets/sky_light.hpp"
#include "shade/bilinear.hpp"
#include "shade/sky.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {
namespace {

// A place on a cube map: the face in OpenGL's order, and 0..1 across and down it.
struct CubePoint {
  Ints face;
  Floats s, t;
};

// Where a world direction meets the sky's cube.
TESSERA_LANEWISE CubePoint cube_point(const Vec3& direction) {
  const Vec3 d{direction.x, direction.y, -direction.z};
  const Mask on_x = abs(d.x) >= max(abs(d.y), abs(d.z));
  const Mask on_y = ~on_x & (abs(d.y) >= abs(d.z));
  const Floats major = select(on_x, d.x, select(on_y, d.y, d.z));
  const Floats scale = 0.5F / major;
  const Floats s = select(on_y, d.x * abs(scale), select(on_x, -d.z, d.x) * scale);
  const Floats t = select(on_y, d.z * scale, -d.y * abs(scale));
  const Ints axis = select(on_x, Ints(0), select(on_y, Ints(2), Ints(4)));
  return {select(major < 0.0F, axis + 1, axis), saturate(s + 0.5F), saturate(t + 0.5F)};
}

// A panorama is as a cube of one face.
TESSERA_LANEWISE CubePoint panorama_point(const Vec3& d) {
  const Floats elevation = atan2_turns(d.y, sqrt(d.x * d.x + d.z * d.z));
  return {0, saturate(atan2_turns(d.x, -d.z) + 0.5F), saturate(0.5F - elevation * 2.0F)};
}

TESSERA_LANEWISE void locate_in_sky(const SkyImage& sky, const Vec3& direction, Footprint& out) {
  const CubePoint at = sky.layout == SkyLayout::cube ? cube_point(direction) : panorama_point(direction);
  locate(subtexel_position(at.s, in_subtexels(sky.width)), subtexel_position(at.t, in_subtexels(sky.height)),
         at.face * ((sky.width + 2) * (sky.height + 2)), sky.width + 2, out);
}

// Four nodes of one level of a sky's light, and how to mix them.
struct NodeSquare {
  Floats across, down;
  int32_t first[kLanes], second[kLanes];  // The left node of each row.
};

TESSERA_LANEWISE void locate_nodes(const SkyLight& light, const CubePoint& at, const Ints& level, NodeSquare& out) {
  const Ints cells = look_up(SkyLight::kCells.data(), level);
  const Floats x = at.s * to_floats(cells);
  const Floats y = at.t * to_floats(cells);
  const Ints column = min(truncate(x), cells - 1);
  const Ints row = min(truncate(y), cells - 1);
  const Ints stride = cells + 1;
  const Ints node =
      look_up(light.first_node.data(), level) + dot_halves(dot_halves(at.face, stride) + row, stride) + column;
  node.store(out.first);
  (node + stride).store(out.second);
  out.across = x - to_floats(column);
  out.down = y - to_floats(row);
}

TESSERA_LANEWISE Vec3 read_node_row(const glm::vec4* nodes, const int32_t* at, const Floats& across) {
  Ints left[4];
  Ints right[4];
  gather_four_words(nodes, nodes + 1, at, left, right);
  return mix(Vec3{float_from_bits(left[0]), float_from_bits(left[1]), float_from_bits(left[2])},
             Vec3{float_from_bits(right[0]), float_from_bits(right[1]), float_from_bits(right[2])}, across);
}

HWY_NOINLINE void read_nodes(const glm::vec4* nodes, Waves waves, const NodeSquare* squares, Vec3* out) {
  for (const int i : waves) {
    const NodeSquare& square = squares[i];
    out[i] = mix(read_node_row(nodes, square.first, square.across), read_node_row(nodes, square.second, square.across),
                 square.down);
  }
}

TESSERA_LANEWISE Floats light_level(const SkyRay& ray) {
  return saturate(ray.roughness) * float{SkyLight::kLevels - 1};
}

}  // namespace

HWY_NOINLINE void sample_sky_light(const SkyLight& light, Waves waves, const SkyRay* rays, Vec3* out) {
  NodeSquare finer[kBatchSize];
  NodeSquare rougher[kBatchSize];
  Waves sharp;
  Waves between;
  for (const int i : waves) {
    const CubePoint at = cube_point(rays[i].direction);
    const Floats position = light_level(rays[i]);
    const Ints level = truncate(position);
    locate_nodes(light, at, level, finer[i]);
    sharp.add_if(any(equal(level, 0)), i);
    if (!any(position > to_floats(level))) continue;
    between.add_if(true, i);
    locate_nodes(light, at, min(level + 1, SkyLight::kLevels - 1), rougher[i]);
  }
  read_nodes(light.nodes.data(), waves, finer, out);

  Footprint footprints[kBatchSize];
  for (const int i : sharp) locate_in_sky(*light.image, rays[i].direction, footprints[i]);
  for (const int i : sharp) {
    const Vec3 picture =
        unpack(filter_footprint(light.image->texels.data(), light.image->width + 2, footprints[i])).rgb;
    out[i] = select(light_level(rays[i]) < 1.0F, out[i] + picture, out[i]);
  }

  Vec3 blurred[kBatchSize];
  read_nodes(light.nodes.data(), between, rougher, blurred);
  for (const int i : between) out[i] = mix(out[i], blurred[i], light_level(rays[i]) - floor(light_level(rays[i])));
}

void shade_sky(const SkyImage& sky, const glm::mat3& sky_from_ray, float intensity, const Batch& batch, Rgba* colors) {
  Footprint footprints[kBatchSize];
  for (const int i : batch.waves) {
    locate_in_sky(sky, transform(sky_from_ray, {batch.fragments[i].ray_x, batch.fragments[i].ray_y, 1.0F}),
                  footprints[i]);
  }
  for (const int i : batch.waves) colors[i] = unpack(filter_footprint(sky.texels.data(), sky.width + 2, footprints[i]));
  for (const int i : intensity != 1 ? batch.waves : Waves()) colors[i].rgb = colors[i].rgb * intensity;
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
