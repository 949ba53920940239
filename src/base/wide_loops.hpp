// Plain integer loops that the compiler vectorises, run at the processor's full width. They give the same bits at any
// width, so unlike the kernels they need no wrapper and ignore the choice of SIMD target.
#pragma once

namespace tessera {

#ifdef __x86_64__
template <auto kLoop, typename... Arguments>
[[gnu::target("avx2,bmi2"), gnu::flatten]] auto run_with_avx2(Arguments... arguments) {
  return kLoop(arguments...);
}
#endif

/// Calls `kLoop`, or a copy of it that is compiled for wider instructions.
template <auto kLoop, typename... Arguments>
auto run_wide(Arguments... arguments) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return run_with_avx2<kLoop>(arguments...);
#endif
  return kLoop(arguments...);
}

}  // namespace tessera
