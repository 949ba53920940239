find_package(doctest 2.4.9 REQUIRED)

function(tessera_test_options target)
  tessera_compile_options(${target})
  # The tests take far longer to compile than to run. The library that they test keeps its optimisation and its checks.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>
    $<$<CONFIG:Sanitized>:-O0> $<$<CONFIG:Sanitized>:-fno-sanitize=undefined>)
endfunction()

add_library(test_support STATIC)
tessera_add_folder(test_support support)
tessera_test_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC tessera doctest::doctest)
set_source_files_properties(support/run_tessera.cpp PROPERTIES
  COMPILE_DEFINITIONS TESSERA_PROGRAM="${PROJECT_BINARY_DIR}/tessera")

# The slow twin of the pipeline, and the passes that the two are compared on.
add_library(twin STATIC)
tessera_add_folder(twin twin)
tessera_compile_options(twin)
# Unlike the tests, it takes longer to run than to compile.
target_compile_options(twin PRIVATE $<$<CONFIG:Release,Sanitized>:-O1> $<$<CONFIG:Sanitized>:-fno-sanitize=undefined>)
target_link_libraries(twin PUBLIC test_support)

# One program for each folder of src/.
foreach(layer base image assets model loaders glsl raster shade render post scene animate plan frame query batch golden cli)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests)
    tessera_add_folder(${layer}_tests ${layer})
    tessera_test_options(${layer}_tests)
    target_link_libraries(${layer}_tests PRIVATE test_support)
    if(layer MATCHES "^(raster|shade|render)$")
      target_link_libraries(${layer}_tests PRIVATE twin)
    endif()
    add_test(NAME ${layer} COMMAND ${layer}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()
tessera_add_kernels(base_tests ${CMAKE_CURRENT_SOURCE_DIR}/base)
find_package(meshoptimizer REQUIRED)
target_link_libraries(loaders_tests PRIVATE meshoptimizer::meshoptimizer)
if(TARGET cli_tests)
  add_dependencies(cli_tests tessera_cli)
endif()

add_subdirectory(fuzz)

add_test(NAME scenes COMMAND tessera_cli test scenes --golden golden --report ${PROJECT_BINARY_DIR}/golden-report
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Each tests/FOLDER/NAME_test.py becomes the test FOLDER/NAME. It runs in the project's root, and its one argument is
# the program's path. The system's Python comes first because that is where its packages put numpy and the rest.
find_program(TESSERA_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "_test\\.py$" "" name ${script})
  add_test(NAME ${name} COMMAND ${TESSERA_PYTHON} -B tests/${script} ${PROJECT_BINARY_DIR}/tessera
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS python ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)
endforeach()

# The module's tests are for pytest, and find the program on the PATH, where pip would put it.
if(TESSERA_BUILD_PYTHON)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE "test_(.*)\\.py$" "\\1" name ${script})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider tests/${script}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS python ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
  endforeach()
endif()
