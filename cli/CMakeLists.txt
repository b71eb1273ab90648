find_package(PkgConfig REQUIRED)
pkg_check_modules(command_libraries REQUIRED IMPORTED_TARGET popt jansson libuv)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS *.c)
list(FILTER command_sources EXCLUDE REGEX "/cli/main\\.c$")

# All but main, so that tests and fuzzers can link the readers.
add_library(hmmeda_command_parts STATIC ${command_sources})
target_include_directories(hmmeda_command_parts PUBLIC .)
target_link_libraries(hmmeda_command_parts PUBLIC hmmeda_static PkgConfig::command_libraries
                                                  ${CSV_LIBRARY} m Threads::Threads)

add_executable(hmmeda main.c)
target_link_libraries(hmmeda PRIVATE hmmeda_command_parts)
install(TARGETS hmmeda)

# The manual page quotes the command's own help, which a cross-compiled command cannot give.
if(NOT CMAKE_CROSSCOMPILING)
  set(page ${PROJECT_BINARY_DIR}/hmmeda.1)
  set(template ${PROJECT_SOURCE_DIR}/docs/hmmeda.1.in)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -Dcommand=$<TARGET_FILE:hmmeda> -Dversion=${PROJECT_VERSION}
            -Dtemplate=${template} -Dpage=${page} -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    DEPENDS hmmeda ${template} ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    VERBATIM)
  add_custom_target(manual ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
