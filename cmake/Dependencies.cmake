# Everything is compiled from headers or linked statically, so the program needs only the C and C++ runtimes.
# scripts/packages.txt names the Debian and Ubuntu packages.
find_package(Threads REQUIRED)
find_package(glm REQUIRED)
find_library(TESSERA_LIBDEFLATE libdeflate.a REQUIRED)

set(headers hwy/highway.h libdeflate.h nlohmann/json.hpp stb/stb_image.h tiny_gltf.h tiny_obj_loader.h
  utf8cpp/utf8.h)
if(TESSERA_BUILD_PROGRAM)
  list(APPEND headers CLI/App.hpp)
endif()

set(TESSERA_DEPENDENCY_INCLUDES "")
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER TESSERA_INCLUDE_${header} folder)
  find_path(${folder} ${header} REQUIRED DOC "The folder that holds ${header}")
  list(APPEND TESSERA_DEPENDENCY_INCLUDES ${${folder}})
endforeach()
# Every compiler searches it already, and naming it would put it before a cross compiler's own headers.
list(REMOVE_ITEM TESSERA_DEPENDENCY_INCLUDES /usr/include)
