# Adds the *_kernel.cpp files below `folder` to `target`. They are compiled once for each SIMD target, as one
# translation unit, into that target's own namespace. No flag enables a target's instructions: Highway does that
# function by function. src/render/kernels.cpp chooses among them at run time.
function(tessera_add_kernels target folder)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(simd_targets AVX3 AVX2 SSE4 SCALAR)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(simd_targets NEON SCALAR)
  else()
    set(simd_targets SCALAR)
  endif()

  if(TESSERA_SIMD_TARGETS)
    set(simd_targets ${TESSERA_SIMD_TARGETS})
    list(REMOVE_DUPLICATES simd_targets)
  endif()

  file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS ${folder}/*_kernel.cpp)
  foreach(simd IN LISTS simd_targets)
    set(kernels ${target}_kernels_${simd})
    add_library(${kernels} OBJECT ${kernel_sources})
    tessera_compile_options(${kernels})
    target_link_libraries(${kernels} PRIVATE glm::glm)
    set_target_properties(${kernels} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # A batch's arrays are filled only for the waves in use, which GCC takes for a fault when they are passed on.
    target_compile_options(${kernels} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    if(simd MATCHES "^AVX" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # Intel's processors from Skylake to Cascade Lake decode a jump that crosses 32 bytes anew each time.
      target_compile_options(${kernels} PRIVATE $<$<CONFIG:Release>:-Wa,-mbranches-within-32B-boundaries>)
    endif()
    if(simd STREQUAL "SSE4")
      target_compile_options(${kernels} PRIVATE $<$<CONFIG:Release>:-O2>)
    endif()
    if(simd STREQUAL "AVX2" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER 12)
      # Or GCC copies a struct of vectors 16 bytes at a time, and the next load of a whole register stalls.
      target_compile_options(${kernels} PRIVATE -mmove-max=256 -mstore-max=256)
    endif()
    if(simd STREQUAL "NEON")
      # Every AArch64 processor has NEON. This turns off Highway's own dispatch, for which it would enable the
      # cryptography extension under GCC, and then its vectors' constructors could not be inlined into implicit ones.
      target_compile_definitions(${kernels} PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
    endif()
    # Highway's assertions, which debug and sanitized builds turn on, call into libhwy, and that is not linked.
    target_compile_definitions(${kernels} PRIVATE HWY_IS_DEBUG_BUILD=0)
    if(simd STREQUAL "SCALAR")
      target_compile_definitions(${kernels} PRIVATE HWY_COMPILE_ONLY_SCALAR)
      # It is the target of last resort, so a short build counts for more than its speed.
      target_compile_options(${kernels} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
    else()
      target_compile_definitions(${kernels} PRIVATE
        HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=HWY_${simd} HWY_DISABLE_PCLMUL_AES HWY_DISABLE_F16C)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${kernels}>)
    set_property(SOURCE ${folder}/render/kernels.cpp APPEND PROPERTY COMPILE_DEFINITIONS TESSERA_HAS_${simd})
  endforeach()
endfunction()
