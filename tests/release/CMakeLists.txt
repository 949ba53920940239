# A user's project, which scripts/check-release builds against an installation. RELEASE is the release's source.
cmake_minimum_required(VERSION 3.22)
project(written_for_the_release LANGUAGES CXX)

find_package(tessera 1.0 REQUIRED)
add_subdirectory(${RELEASE}/examples examples)

add_executable(public_headers public_headers.cpp)
target_link_libraries(public_headers PRIVATE tessera::tessera)
