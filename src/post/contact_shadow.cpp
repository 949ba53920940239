// The higher a thing is over the floor, the wider its penumbra. So the shadow is a sum of bands, each twice as high and
// twice as blurred as the last: dark and sharp where something touches, and faint and wide under what overhangs.
#include "post/contact_shadow.hpp"

#include <array>

#include "post/blur.hpp"

namespace tessera {

Grid<float> contact_shadow(const Grid<float>& heights, float spread, ThreadPool& threads) {
  constexpr std::array kWeights{0.3F, 0.36F, 0.32F, 0.26F, 0.24F};  // From the widest band.
  constexpr float kHeightPerSigma = 7;
  const auto each_texel = [&](const auto& value) {
    return make_grid(heights.width(), heights.height(), threads, value);
  };
  Grid<float> sum(heights.width(), heights.height());
  float sigma = spread;
  for (const float weight : kWeights) {
    const float top = kHeightPerSigma * sigma;
    const Grid<float> band = gaussian_blur(
        each_texel([&](int x, int y) { return std::clamp(1 - heights.at(x, y) / top, 0.0F, 1.0F); }), sigma, threads);
    sum = each_texel([&](int x, int y) { return sum.at(x, y) + weight * band.at(x, y); });
    sigma /= 2;
  }
  // The toe keeps a faint grey from covering the page.
  constexpr float kToe = 0.12F;
  return each_texel([&](int x, int y) {
    const float shadow = std::min(sum.at(x, y), 1.0F);
    return shadow * shadow * (1 + kToe) / (shadow + kToe);
  });
}

}  // namespace tessera
