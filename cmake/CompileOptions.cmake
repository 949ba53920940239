# Gives `target` the options that all of the project's own code is built with.
function(tessera_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${TESSERA_DEPENDENCY_INCLUDES})
  target_compile_options(${target} PRIVATE
    # A fused multiply-add rounds once, not twice, so it would make pixels depend on the processor.
    -ffp-contract=off -fno-fast-math -fno-math-errno
    # The linker can then drop what a program doesn't use.
    -ffunction-sections -fdata-sections
    # A project that includes this one and names no build type should not get a renderer that is 20 times too slow.
    $<$<CONFIG:>:-O2> $<$<CONFIG:>:-DNDEBUG>
    -Wall -Wextra -Wpedantic -Wshadow
    # Designated initialisers leave members at their defaults on purpose.
    -Wno-missing-field-initializers
    $<$<BOOL:${TESSERA_WARNINGS_AS_ERRORS}>:-Werror>)
  if(is_release OR TESSERA_BUILD_PYTHON)
    # One library then serves the program and the Python module. Without interposition, calls are still inlined.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # GCC 12 at -O3 sees an overlap in "x" + std::string that cannot happen (its bug 105329).
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Wno-restrict>)
  endif()
endfunction()

# For the targets of the current folder that compile stb_image. A damaged JPEG overflows its inverse DCT, which must then
# do the same under every compiler. One whose scan ends early has it shift a zero too far, which is zero on any processor.
function(tessera_stb_options)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/image/formats/stb.cpp PROPERTIES
    COMPILE_OPTIONS "-fwrapv;-fno-sanitize=shift-exponent")
endfunction()

# Adds the .cpp files below `folder` to `target`, as one translation unit if TESSERA_UNITY is on. Kernels.cmake adds the
# kernels. Any further arguments match other files to leave out.
function(tessera_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(pattern "_kernel\\.cpp$" ${ARGN})
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TESSERA_UNITY} UNITY_BUILD_MODE GROUP)
  cmake_path(GET folder FILENAME group)
  foreach(source IN LISTS sources)
    # A file that compiles another library keeps that library's macros and names to itself, and its time parallel.
    file(STRINGS ${source} foreign REGEX "^#define [A-Z_]+_IMPLEMENT|^#include <CLI/")
    if(NOT foreign)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
