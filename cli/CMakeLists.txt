find_package(PkgConfig REQUIRED)
pkg_check_modules(command_libraries REQUIRED IMPORTED_TARGET popt jansson libuv)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS *.c)
if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
  return()
endif()
list(FILTER command_sources EXCLUDE REGEX "/cli/main\\.c$")

# All but main, so that tests and fuzzers can link the readers.
add_library(hmmeda_command_parts STATIC ${command_sources})
target_include_directories(hmmeda_command_parts PUBLIC .)
target_link_libraries(hmmeda_command_parts PUBLIC hmmeda_static PkgConfig::command_libraries
                                                  ${CSV_LIBRARY} m Threads::Threads)

add_executable(hmmeda main.c)
target_link_libraries(hmmeda PRIVATE hmmeda_command_parts)
install(TARGETS hmmeda)
