# A folder includes only from those before it.
set(layers base image assets model loaders glsl raster shade render post scene animate plan frame query batch golden)

add_library(tessera STATIC)
add_library(tessera::tessera ALIAS tessera)
tessera_compile_options(tessera)
target_include_directories(tessera PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tessera PUBLIC glm::glm PRIVATE Threads::Threads "$<BUILD_INTERFACE:${TESSERA_STATIC_ARCHIVES}>")
tessera_stb_options()
set_source_files_properties(assets/built_in_font.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_FONT="${TESSERA_FONT}")

if(TESSERA_SHADERS)
  include(${PROJECT_SOURCE_DIR}/cmake/Glslang.cmake)
  tessera_add_glslang(tessera)
  set(left_out "/glsl/compiler/glslang\\.cpp$")
else()
  set_source_files_properties(glsl/program.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_WITHOUT_SHADERS)
  set(left_out "/glsl/compiler/[a-z_]+\\.cpp$")
endif()

foreach(layer IN LISTS layers)
  tessera_add_folder(tessera ${layer} ${left_out})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
tessera_add_kernels(tessera ${CMAKE_CURRENT_SOURCE_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/ReportPage.cmake)
