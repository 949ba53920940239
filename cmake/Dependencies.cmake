# Everything is compiled from headers or linked statically, so the program needs only the C and C++ runtimes.
# scripts/packages.txt names the Debian packages.
find_package(Threads REQUIRED)
find_package(glm REQUIRED)

# Each comes before those that it calls. The path of libNAME.a is kept in TESSERA_LIBNAME.
set(TESSERA_STATIC_LIBRARIES
  deflate
  draco
  webpdemux webp)
# From version 1.3, part of libwebp is a library of its own.
find_library(TESSERA_LIBSHARPYUV libsharpyuv.a)
if(TESSERA_LIBSHARPYUV)
  list(APPEND TESSERA_STATIC_LIBRARIES sharpyuv)
endif()

set(TESSERA_STATIC_ARCHIVES "")
foreach(name IN LISTS TESSERA_STATIC_LIBRARIES)
  string(TOUPPER TESSERA_LIB${name} archive)
  find_library(${archive} lib${name}.a REQUIRED)
  list(APPEND TESSERA_STATIC_ARCHIVES ${${archive}})
endforeach()

set(headers draco/compression/decode.h hwy/highway.h libdeflate.h nlohmann/json.hpp stb/stb_image.h stb/stb_image_write.h tiny_obj_loader.h
  stb/stb_truetype.h utf8cpp/utf8.h webp/demux.h)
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

# The built-in font, which the assembler copies into the library.
find_file(TESSERA_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF NO_CMAKE_FIND_ROOT_PATH REQUIRED)
