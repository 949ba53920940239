#include "base/simd_moves.hpp"
#include "render/encoding.hpp"

HWY_BEFORE_NAMESPACE();
namespace tessera::HWY_NAMESPACE {

void encode_row(std::span<const glm::vec4> linear, bool opaque, Rgba8* out) {
  for (size_t first = 0; first < linear.size(); first += kLanes) {
    const auto count = static_cast<int32_t>(std::min<size_t>(kLanes, linear.size() - first));
    int32_t words[kLanes];
    min(lane_index(), count - 1).store(words);
    Ints channels[4];
    gather_four_words(linear.data() + first, words, channels);
    const Vec3 rgb{float_from_bits(channels[0]), float_from_bits(channels[1]), float_from_bits(channels[2])};
    encode_pixels({saturate(rgb), saturate(float_from_bits(channels[3]))}, opaque).store(words);
    std::memcpy(static_cast<void*>(out + first), words, count * sizeof(Rgba8));
  }
}

}  // namespace tessera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
