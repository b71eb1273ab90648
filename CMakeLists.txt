cmake_minimum_required(VERSION 3.20)

file(STRINGS include/hmmeda.h version_line REGEX "#define HMMEDA_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(hmmeda VERSION ${version} LANGUAGES C
        DESCRIPTION "Finds good orderings, subsets and sequences for a black-box objective")

option(HMMEDA_COMMAND "Build the hmmeda command" ON)
option(HMMEDA_TESTS "Build the tests and the examples" OFF)
option(HMMEDA_BENCHMARKS "Build the benchmark programs" OFF)
option(HMMEDA_WERROR "Treat compiler warnings as errors" OFF)
set(HMMEDA_SANITIZE "" CACHE STRING "Sanitizers, as in -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -fno-math-errno -ffp-contract=off)
if(HMMEDA_WERROR)
  add_compile_options(-Werror)
endif()
if(HMMEDA_SANITIZE)
  add_compile_options(-fsanitize=${HMMEDA_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HMMEDA_SANITIZE})
endif()

find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(cmake/library.cmake)

if(SKBUILD)
  install(TARGETS hmmeda_shared LIBRARY DESTINATION hmmeda)
  return()
endif()

if(HMMEDA_COMMAND)
  add_subdirectory(cli)
endif()
if(HMMEDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HMMEDA_BENCHMARKS)
  add_subdirectory(bench)
endif()
