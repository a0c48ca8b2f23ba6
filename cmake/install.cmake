# The command, the library, its headers, and a package for find_package(tessom).
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tessom)

install(TARGETS tessom_cli)
install(TARGETS tessom EXPORT tessom-targets)
install(DIRECTORY include/tessom DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tessom-targets NAMESPACE tessom:: DESTINATION ${package_folder})
write_basic_package_version_file(tessom-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tessom-config.cmake cmake/linked_libraries.cmake
  ${PROJECT_BINARY_DIR}/tessom-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
