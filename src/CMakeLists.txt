# A folder includes only from those before it.
set(layers base image assets raster shade render scene plan query golden)

add_library(tessera STATIC)
add_library(tessera::tessera ALIAS tessera)
tessera_compile_options(tessera)
target_include_directories(tessera PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tessera PUBLIC glm::glm PRIVATE Threads::Threads ${TESSERA_LIBDEFLATE})
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_VERSION="${PROJECT_VERSION}")

foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")
  target_sources(tessera PRIVATE ${sources})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
if(sources)
  add_executable(tessera_cli ${sources})
  tessera_compile_options(tessera_cli)
  target_link_libraries(tessera_cli PRIVATE tessera)
  set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
