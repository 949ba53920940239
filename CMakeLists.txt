cmake_minimum_required(VERSION 3.22)
project(tessera VERSION 1.0.0 LANGUAGES CXX)

option(TESSERA_BUILD_TESTS "Build the tests" OFF)
option(TESSERA_BUILD_BENCH "Build the benchmarks" OFF)
option(TESSERA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/CompileOptions.cmake)
add_subdirectory(src)

if(TESSERA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TESSERA_BUILD_BENCH)
  add_subdirectory(bench)
endif()
