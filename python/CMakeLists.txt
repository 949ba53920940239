# The package is put together in this folder of the build, so PYTHONPATH=build/python imports it.
# pip names its own Python. Otherwise the system's comes first, since that is where its packages put numpy.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/tessera)
Python_add_library(tessera_python MODULE WITH_SOABI)
tessera_add_folder(tessera_python native)
tessera_compile_options(tessera_python)
# It only passes calls on.
target_compile_options(tessera_python PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(tessera_python PRIVATE tessera pybind11::headers)
set_target_properties(tessera_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
# It brings its own C++ runtime, as a Python distribution's may be older, and shows other modules none of it.
target_link_options(tessera_python PRIVATE
  -static-libstdc++ LINKER:--gc-sections LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tessera tessera/*.py tessera/*.pyi tessera/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(name IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tessera/${name} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS tessera_python DESTINATION tessera)
  install(TARGETS tessera_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
  include(${PROJECT_SOURCE_DIR}/cmake/Notices.cmake)
  tessera_install_notices(${SKBUILD_METADATA_DIR}/licenses/notices pybind11-dev)
endif()
