# A project of its own that uses Tessera: an installed one, or with -DTESSERA_GIT_URL=... one built from source.
cmake_minimum_required(VERSION 3.22)
project(tessera_example LANGUAGES CXX)

if(TESSERA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tessera GIT_REPOSITORY ${TESSERA_GIT_URL} GIT_TAG ${TESSERA_GIT_TAG})
  FetchContent_MakeAvailable(tessera)
else()
  find_package(tessera 1 REQUIRED)
endif()

add_executable(render_and_pick render_and_pick.cpp)
target_link_libraries(render_and_pick PRIVATE tessera::tessera)
