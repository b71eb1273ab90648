# What `cmake --install` installs of the library, and the Debian package of everything.

set_target_properties(hmmeda_shared PROPERTIES EXPORT_NAME hmmeda)
set_target_properties(hmmeda_static PROPERTIES EXPORT_NAME static)
install(TARGETS hmmeda_shared hmmeda_static EXPORT hmmeda
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/hmmeda.h TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hmmeda)
install(EXPORT hmmeda NAMESPACE hmmeda:: FILE hmmeda-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hmmeda-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hmmeda-config.cmake ${PROJECT_BINARY_DIR}/hmmeda-config-version.cmake
        DESTINATION ${package_folder})

# Paths in hmmeda.pc start from the file's own place, so they hold under any prefix.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hmmeda.pc.in hmmeda.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hmmeda.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hmmeda project")
set(CPACK_PACKAGE_DESCRIPTION "The hmmeda command, and the C library with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
