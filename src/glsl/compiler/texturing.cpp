#include "glsl/compiler/texturing.hpp"

#include "glsl/compiler/expression.hpp"
#include "glsl/uniforms.hpp"

namespace tessera::glsl {
namespace {

class Texturing {
 public:
  Texturing(Graph& graph, const TextureCall& call, uint32_t texture) : graph_(graph), call_(call), texture_(texture) {}

  Values apply() {
    if (call_.op == spv::OpImageQueryLevels) return {to_int(fact(kLevelsWord)).value};
    if (call_.op == spv::OpImageQuerySizeLod) {
      const Real level = to_real(bits_of(at(1, 0)));
      return {to_int(side_at(0, level)).value, to_int(side_at(1, level)).value};
    }
    // The options' operands follow one another in the order of their bits.
    const bool has_bias = has(spv::ImageOperandsBiasMask), has_level = has(spv::ImageOperandsLodMask);
    const bool has_gradients = has(spv::ImageOperandsGradMask), is_fetch = call_.op == spv::OpImageFetch;
    const size_t offset = has_gradients ? 4 : (has_bias || has_level ? 3 : 2);
    const Real level = !has_level ? Real{&graph_, kZero} : (is_fetch ? to_real(bits_of(at(2, 0))) : at(2, 0));
    Operands in{};
    for (size_t axis = 0; axis < 2; ++axis) {
      Real place = at(1, axis);
      if (is_fetch) place = (to_real(bits_of(place)) + 0.5F) / side_at(axis, level);
      if (is_projective()) place = place / at(1, call_.operands[1].size() - 1);
      for (const Side side : kNeighbours) {
        Real slope{&graph_, kZero};
        if (has_gradients) {
          slope = at(1 + side, axis);
        } else if (has_level || !call_.has_neighbours) {
          if (kNeighbours[axis] == side) slope = level.then(Op::exp2) / side_of(axis);
        } else {
          slope.value = graph_.make(Op::difference, {place.value}, side);
          if (has_bias) slope = slope * at(2, 0).then(Op::exp2);
        }
        in[2 * static_cast<size_t>(side) + axis] = slope.value;
      }
      if (offset < call_.operands.size()) place = place + to_real(bits_of(at(offset, axis))) / side_at(axis, level);
      in[axis] = place.value;
    }
    return read(in, is_fetch);
  }

 private:
  bool has(spv::ImageOperandsMask option) const { return (call_.options & option) != 0; }
  bool is_projective() const {
    return call_.op == spv::OpImageSampleProjImplicitLod || call_.op == spv::OpImageSampleProjExplicitLod;
  }
  Real at(size_t operand, size_t component) const { return {&graph_, call_.operands[operand][component]}; }
  Real fact(TextureWord which) const { return {&graph_, graph_.parameter(word_of(texture_, which))}; }
  Real side_of(size_t axis) const { return fact(axis == 0 ? kWidthWord : kHeightWord); }
  Real side_at(size_t axis, Real level) const {
    return greater((side_of(axis) / between(level, 0.0F, 31.0F).then(Op::floor).then(Op::exp2)).then(Op::floor), 1.0F);
  }

  Values read(const Operands& in, bool is_fetch) {
    const Value sample = graph_.make(Op::sample, in, view_of(texture_, is_fetch));
    Values channels;
    for (uint32_t channel = 0; channel < 4; ++channel) channels.push_back(graph_.make(Op::channel, {sample}, channel));
    return channels;
  }

  Graph& graph_;
  const TextureCall& call_;
  const uint32_t texture_;
};

}  // namespace

bool is_texturing(spv::Op op) {
  return op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleExplicitLod ||
         op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjExplicitLod ||
         op == spv::OpImageFetch || op == spv::OpImageQuerySizeLod || op == spv::OpImageQueryLevels;
}

Values apply_texturing(Graph& graph, const TextureCall& call, uint32_t texture_count) {
  const Value sampler = call.operands[0][0], guard = graph.guard;
  if (const std::optional<uint32_t> texture = graph.constant_of(sampler))
    return Texturing(graph, call, *texture).apply();
  // An element of an array of samplers: each texture is read for the lanes that chose it.
  Values result;
  for (uint32_t texture = 0; texture < texture_count; ++texture) {
    const Value chosen = graph.make(Op::int_equal, {sampler, graph.word(texture)});
    graph.guard = graph.narrow(guard, chosen, true);
    const Values own = Texturing(graph, call, texture).apply();
    graph.guard = guard;
    result.resize(own.size());
    for (size_t i = 0; i < own.size(); ++i) result[i] = graph.select(chosen, own[i], result[i]);
  }
  return result;
}

}  // namespace tessera::glsl
