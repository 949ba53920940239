cmake_minimum_required(VERSION 3.22)

file(STRINGS include/tessera/version.hpp version_macros REGEX "^#define TESSERA_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_macros}")
list(JOIN version_numbers . version_text)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/tessera/version.hpp)

project(tessera VERSION ${version_text} LANGUAGES CXX
  DESCRIPTION "Headless CPU rasterizer that draws the same pixels on every machine")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()

# One translation unit for each folder makes a first build several times quicker, and an edit slower.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(TESSERA_UNITY "Compile each folder as one translation unit" ${is_release})
option(TESSERA_BUILD_PROGRAM "Build and install the program; without it, only the library is built" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_PYTHON "Build the Python module" OFF)
option(TESSERA_BUILD_TESTS "Build the tests" OFF)
option(TESSERA_BUILD_BENCH "Build the benchmarks" OFF)
option(TESSERA_BUILD_FUZZERS "With the tests, build the libFuzzer targets; scripts/fuzz sets the flags" OFF)
option(TESSERA_SHADERS "Link glslang, without which a scene with a shader is refused" ON)
option(TESSERA_STATIC "Link the program fully statically, the C library included" OFF)
option(TESSERA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(TESSERA_SIMD_TARGETS "" CACHE STRING "For a quicker build, only some of AVX3;AVX2;SSE4;NEON;SCALAR")

include(cmake/Dependencies.cmake)
include(cmake/LeastVersions.cmake)
include(cmake/CompileOptions.cmake)
add_subdirectory(src)

if(TESSERA_BUILD_PROGRAM)
  include(cmake/Program.cmake)
  if(NOT SKBUILD)
    include(cmake/Install.cmake)
  endif()
endif()

if(TESSERA_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(TESSERA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TESSERA_BUILD_BENCH)
  add_subdirectory(bench)
endif()
