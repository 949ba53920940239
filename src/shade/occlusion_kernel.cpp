// Joint bilateral upsampling (Kopf and others, 2007). At an edge, each sample takes the occlusion of its own side, so
// neither side gets a fringe from the other.
#include "shade/occlusion.hpp"
#include "shade/occlusion_map.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

HWY_NOINLINE void apply_occlusion(const OcclusionMap& map, const Batch& batch, Rgba* colors) {
  constexpr float kFarthestPixels = 8, kLeastWeight = 0.02F, kWeightOfNothing = 1e-4F;
  const Viewport& lens = map.viewport;
  const int width = map.depth.width();
  const int height = map.depth.height();
  for (const int i : batch.waves) {
    const Fragments& f = batch.fragments[i];
    const Floats depth = view_position(f, batch.viewport).z;
    const Floats per_reach = (lens.fx / kFarthestPixels) / (lens.perspective ? depth : Floats(1.0F));
    const Floats x = clamp(f.ray_x * lens.fx + (lens.cx - 0.5F), 0.0F, static_cast<float>(width - 1));
    const Floats y = clamp(f.ray_y * lens.fy + (lens.cy - 0.5F), 0.0F, static_cast<float>(height - 1));
    const Ints left = truncate(x);
    const Ints top = truncate(y);
    Floats sum = kWeightOfNothing;
    Floats total = kWeightOfNothing;
    for (int corner = 0; corner < 4; ++corner) {
      const Ints column = left + corner % 2;
      const Ints row = top + corner / 2;
      const Ints at = min(row, height - 1) * width + min(column, width - 1);
      const Floats share = (1.0F - abs(x - to_floats(column))) * (1.0F - abs(y - to_floats(row)));
      const Floats weight =
          (share + kLeastWeight) * saturate(1.0F - abs(gather(map.depth.data(), at) - depth) * per_reach);
      sum = sum + weight * gather(map.light.data(), at);
      total = total + weight;
    }
    colors[i].rgb = colors[i].rgb * (sum / total);
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
