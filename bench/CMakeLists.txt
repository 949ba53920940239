# Each NAME.cpp here is one program: the target bench_NAME, built as bench/NAME. The target `benchmarks` builds all.
add_custom_target(benchmarks)

function(tessera_add_benchmark name)
  add_executable(bench_${name} ${ARGN})
  tessera_compile_options(bench_${name})
  target_link_libraries(bench_${name} PRIVATE tessera)
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(benchmarks bench_${name})
endfunction()

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  tessera_add_benchmark(${name} ${source})
endforeach()

# The libraries that the own PNG code is timed against.
target_link_libraries(bench_png PRIVATE png spng)

# The llvmpipe peer is a program of its own, so OpenGL never reaches the library or the command.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL)
  file(GLOB sources CONFIGURE_DEPENDS peer/*.cpp)
  tessera_add_benchmark(peer ${sources})
  target_link_libraries(bench_peer PRIVATE OpenGL::OpenGL OpenGL::EGL)
else()
  message(STATUS "EGL or OpenGL is missing, so the llvmpipe peer is left out")
endif()
