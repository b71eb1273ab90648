find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Each unit/test_*.c is a program; the other sources there are helpers that they share.
file(GLOB test_sources CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB helper_sources CONFIGURE_DEPENDS unit/*.c)
list(REMOVE_ITEM helper_sources ${test_sources})

add_library(test_helpers STATIC ${helper_sources})
target_link_libraries(test_helpers PUBLIC hmmeda_internal PkgConfig::cmocka m Threads::Threads)

# ThreadSanitizer runs the tests that have "thread" in their names.
add_custom_target(threaded_tests)

foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_helpers)
  # A test that needs more says so in a file beside it.
  include(unit/${name}.cmake OPTIONAL)
  file(STRINGS ${source} threaded REGEX "^TEST.*thread" LIMIT_COUNT 1)
  if(threaded)
    set(threaded threaded)
    add_dependencies(threaded_tests ${name})
  endif()
  foreach(level ${HMMEDA_LEVELS})
    add_test(NAME ${name}.${level} COMMAND ${name})
    set_tests_properties(${name}.${level} PROPERTIES ENVIRONMENT HMMEDA_SIMD=${level}
                         LABELS "${level};${threaded}" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endforeach()

# Only the fuzz variant builds these, but the linter needs their flags.
if(HMMEDA_COMMAND)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL)
endif()
