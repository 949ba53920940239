# The licences of what is compiled in ask that their notices go along. This installs those of the `build` packages, but
# for the tools, and of any further packages that it is given.
function(tessera_install_notices folder)
  file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt lines REGEX "^build ")
  string(REGEX MATCHALL "[^ ;]+" packages "${lines}")
  list(REMOVE_ITEM packages build g++ cmake ninja-build)
  foreach(package IN LISTS packages ARGN)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder} RENAME ${package} OPTIONAL)
  endforeach()
endfunction()
