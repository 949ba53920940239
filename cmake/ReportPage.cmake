# The HTML, CSS and JavaScript of the golden tests' report become string constants in golden/page_sources.hpp.
set(page_folder ${PROJECT_SOURCE_DIR}/src/golden/page)
foreach(language html css js)
  file(READ ${page_folder}/report.${language} page_${language})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_folder}/report.${language})
endforeach()
configure_file(${page_folder}/page_sources.hpp.in ${PROJECT_BINARY_DIR}/generated/golden/page_sources.hpp @ONLY)
target_include_directories(tessera PRIVATE ${PROJECT_BINARY_DIR}/generated)
