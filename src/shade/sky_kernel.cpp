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
  locate(subtexel_position(at.s, sky.width), subtexel_position(at.t, sky.height),
         at.face * ((sky.width + 2) * (sky.height + 2)), sky.width, out);
}

TESSERA_LANEWISE Vec3 read_light_node(const SkyLight& light, const Ints& node) {
  alignas(64) int32_t at[kLanes];
  node.store(at);
  Ints words[4];
  gather_four_words(light.nodes.data(), at, words);
  return {float_from_bits(words[0]), float_from_bits(words[1]), float_from_bits(words[2])};
}

HWY_NOINLINE void sample_light_level(const SkyLight& light, const CubePoint& at, const Ints& level, Vec3& out) {
  const Ints cells = permute(Ints::load(SkyLight::kCells.data()), level);
  const Floats x = at.s * to_floats(cells);
  const Floats y = at.t * to_floats(cells);
  const Ints column = min(truncate(x), cells - 1);
  const Ints row = min(truncate(y), cells - 1);
  const Ints stride = cells + 1;
  const Ints node = permute(Ints::load(light.first_node.data()), level) + (at.face * stride + row) * stride + column;
  const Floats across = x - to_floats(column);
  out = mix(mix(read_light_node(light, node), read_light_node(light, node + 1), across),
            mix(read_light_node(light, node + stride), read_light_node(light, node + stride + 1), across),
            y - to_floats(row));
}

}  // namespace

void sample_sky_light(const SkyLight& light, const Vec3& direction, const Floats& roughness, Vec3& out) {
  const CubePoint at = cube_point(direction);
  const Floats position = saturate(roughness) * float{SkyLight::kLevels - 1};
  const Ints level = truncate(position);
  sample_light_level(light, at, level, out);
  if (const Mask sharp = equal(level, 0); any(sharp)) {
    Footprint footprint;
    locate_in_sky(*light.image, direction, footprint);
    out = select(sharp, out + unpack(filter_footprint(light.image->texels.data(), footprint)).rgb, out);
  }
  if (const Floats rest = position - to_floats(level); any(rest > 0.0F)) {
    Vec3 rougher;
    sample_light_level(light, at, min(level + 1, SkyLight::kLevels - 1), rougher);
    out = mix(out, rougher, rest);
  }
}

void shade_sky(const SkyImage& sky, const glm::mat3& world_from_ray, const Batch& batch, Rgba* colors) {
  Footprint footprints[kBatchSize];
  for (size_t i = 0; i < batch.size(); ++i) {
    locate_in_sky(sky, transform(world_from_ray, {batch.blocks[i].ray_x, batch.blocks[i].ray_y, 1.0F}), footprints[i]);
  }
  for (size_t i = 0; i < batch.size(); ++i) colors[i] = unpack(filter_footprint(sky.texels.data(), footprints[i]));
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
