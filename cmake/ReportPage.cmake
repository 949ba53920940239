# The HTML, CSS and JavaScript of the golden tests' report become string constants in golden/page_sources.hpp.
set(page_folder ${PROJECT_SOURCE_DIR}/src/golden/page)
foreach(name report.html report.css pictures.js report.js)
  string(MAKE_C_IDENTIFIER ${name} variable)
  file(READ ${page_folder}/${name} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_folder}/${name})
endforeach()
configure_file(${page_folder}/page_sources.hpp.in ${PROJECT_BINARY_DIR}/generated/golden/page_sources.hpp @ONLY)
target_include_directories(tessera PRIVATE ${PROJECT_BINARY_DIR}/generated)
