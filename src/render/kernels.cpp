// Choosing a target at run time. Highway's own dispatch lives in a shared library that takes longer to load than a
// small picture takes to draw.
#include "render/kernels.hpp"

#include "tessera/error.hpp"
#include "tessera/renderer.hpp"

namespace tessera {

// clang-format off
namespace N_AVX3 { Kernels kernels(); }
namespace N_AVX2 { Kernels kernels(); }
namespace N_SSE4 { Kernels kernels(); }
namespace N_NEON { Kernels kernels(); }
namespace N_SCALAR { Kernels kernels(); }
// clang-format on

namespace {

struct SimdTarget {
  std::string_view name;
  Kernels (*kernels)();
};

// Best first. The features are those that cmake/Kernels.cmake lets each target use.
std::vector<SimdTarget> usable_targets() {
  std::vector<SimdTarget> targets;
#if defined(__x86_64__)
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  [[maybe_unused]] const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                                       __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                                       __builtin_cpu_supports("avx512bw");
#endif
#ifdef TESSERA_HAS_AVX3
  if (avx512) targets.push_back({"avx512", N_AVX3::kernels});
#endif
#ifdef TESSERA_HAS_AVX2
  if (avx2) targets.push_back({"avx2", N_AVX2::kernels});
#endif
#ifdef TESSERA_HAS_SSE4
  if (sse4) targets.push_back({"sse4", N_SSE4::kernels});
#endif
#ifdef TESSERA_HAS_NEON
  targets.push_back({"neon", N_NEON::kernels});
#endif
#ifdef TESSERA_HAS_SCALAR
  targets.push_back({"scalar", N_SCALAR::kernels});
#endif
  return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const SimdTarget& target : usable_targets()) names.emplace_back(target.name);
  return names;
}

Kernels kernels_for(std::string_view name) {
  std::string choices;
  for (const SimdTarget& target : usable_targets()) {
    if (name.empty() || name == target.name) return target.kernels();
    choices.append(choices.empty() ? "" : ", ").append(target.name);
  }
  throw Error("the SIMD target \"" + std::string(name) + "\" is not usable on this processor; choose from " + choices);
}

}  // namespace tessera
