# What `cmake --install` puts in place, and the packages that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tessera_cli)
install(TARGETS tessera EXPORT tessera INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tessera TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES LICENSE TYPE DOC)
install(PROGRAMS scripts/render-array.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera)
install(FILES cmake/tessera.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
install(FILES cmake/tessera-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME tessera.xml)

# The library is static, so its users link its libraries too. With copies beside it, they need not have them themselves.
foreach(name archive IN ZIP_LISTS TESSERA_STATIC_LIBRARIES TESSERA_STATIC_ARCHIVES)
  file(REAL_PATH ${archive} original)
  install(FILES ${original} DESTINATION ${CMAKE_INSTALL_LIBDIR}/tessera RENAME lib${name}.a)
  target_link_libraries(tessera INTERFACE $<INSTALL_INTERFACE:tessera::lib${name}>)
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)
tessera_install_notices(${CMAKE_INSTALL_DOCDIR}/notices)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  # A step of the program's own target, so that whoever builds only that, as scripts/run does, can install.
  add_custom_command(TARGET tessera_cli POST_BUILD COMMAND tessera_cli schema > scene.schema.json
    BYPRODUCTS scene.schema.json)
  install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tessera)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tessera)
configure_package_config_file(cmake/tessera-config.cmake.in package/tessera-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(package/tessera-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/tessera-config.cmake
  ${PROJECT_BINARY_DIR}/package/tessera-config-version.cmake DESTINATION ${package_folder})
install(EXPORT tessera NAMESPACE tessera:: FILE tessera-targets.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The Tessera project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Renders JSON scenes and models to PNG, picks, and checks golden images.")
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libglm-dev)
  include(CPack)
endif()
