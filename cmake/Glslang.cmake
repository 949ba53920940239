# Adds src/glsl/compiler/glslang.cpp to `target`, linked with just what it needs of glslang's archives into one object.
# Users of the library then need no glslang of their own, and its symbols can be edited: its calls to libm and to
# operator new go to glslang_hooks.cpp.
function(tessera_add_glslang target)
  find_path(TESSERA_INCLUDE_GLSLANG glslang/Public/ShaderLang.h REQUIRED)
  tessera_require_version(glslang 12.0 glslang/build_info.h "define GLSLANG_VERSION_(MAJOR|MINOR) ")
  find_library(TESSERA_LIBGLSLANG libglslang.a REQUIRED)
  # Which of these there are depends on the version.
  cmake_path(GET TESSERA_LIBGLSLANG PARENT_PATH folder)
  set(archives glslang glslang-default-resource-limits SPIRV MachineIndependent GenericCodeGen OGLCompiler OSDependent)
  list(TRANSFORM archives REPLACE .+ ${folder}/lib\\0.a)
  file(GLOB archives ${archives})

  add_library(${target}_front_end OBJECT ${PROJECT_SOURCE_DIR}/src/glsl/compiler/glslang.cpp)
  tessera_compile_options(${target}_front_end)
  # glslang has no type information, which this sanitizer would look for.
  target_compile_options(${target}_front_end PRIVATE -fno-sanitize=vptr -fno-lto)
  if(NOT TESSERA_INCLUDE_GLSLANG STREQUAL /usr/include)
    target_include_directories(${target}_front_end SYSTEM PRIVATE ${TESSERA_INCLUDE_GLSLANG})
  endif()

  set(renames --redefine-sym=_Znwm=tessera_glslang_new --redefine-sym=_Znam=tessera_glslang_new_array)
  foreach(name acos asin atan atan2 cos exp exp2 log log2 pow sin tan)
    list(APPEND renames --redefine-sym=${name}=tessera_glslang_${name})
  endforeach()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/glslang.o)
  add_custom_command(OUTPUT ${object} VERBATIM
    COMMAND ${CMAKE_LINKER} -r -o ${object} $<TARGET_OBJECTS:${target}_front_end> --start-group ${archives} --end-group
    COMMAND ${CMAKE_OBJCOPY} ${renames} ${object}
    DEPENDS ${target}_front_end $<TARGET_OBJECTS:${target}_front_end> ${archives})
  target_sources(${target} PRIVATE ${object})
endfunction()
