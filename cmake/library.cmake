# The library: hmmeda_shared and hmmeda_static for users, hmmeda_internal for tests.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
set(kernel_sources ${library_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.c$")

set(HMMEDA_LEVELS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND HMMEDA_LEVELS avx2 avx512)
endif()
set(flags_avx2 -mavx2 -mfma)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl
                 -mprefer-vector-width=512)

# A kernel rounds alike at every level, unless its name ends in _fused_kernel.c.
set(fused_sources ${kernel_sources})
list(FILTER fused_sources INCLUDE REGEX "_fused_kernel\\.c$")
set_source_files_properties(${fused_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

set(library_objects)
foreach(level ${HMMEDA_LEVELS})
  if(level STREQUAL baseline)
    add_library(objects_${level} OBJECT ${library_sources})
  else()
    add_library(objects_${level} OBJECT ${kernel_sources})
  endif()
  target_include_directories(objects_${level} PRIVATE include src)
  target_compile_definitions(objects_${level} PRIVATE HMMEDA_KERNEL_${level})
  target_compile_options(objects_${level} PRIVATE ${flags_${level}} -fno-semantic-interposition)
  set_target_properties(objects_${level} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                    C_VISIBILITY_PRESET hidden)
  list(APPEND library_objects $<TARGET_OBJECTS:objects_${level}>)
  list(APPEND object_targets objects_${level})
endforeach()

# One object with its internal names made local, so that none can clash with a program's own.
add_custom_command(
  OUTPUT hmmeda.o
  COMMAND ${CMAKE_LINKER} -r -o hmmeda.o ${library_objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden hmmeda.o
  DEPENDS ${object_targets} ${library_objects}
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(hmmeda_static STATIC hmmeda.o)
add_library(hmmeda_shared SHARED ${library_objects})
add_library(hmmeda_internal STATIC EXCLUDE_FROM_ALL ${library_objects})
target_include_directories(hmmeda_internal INTERFACE src)
foreach(target hmmeda_static hmmeda_shared hmmeda_internal)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE m Threads::Threads)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
set_target_properties(hmmeda_static hmmeda_shared PROPERTIES OUTPUT_NAME hmmeda)
if(NOT SKBUILD)
  set_target_properties(hmmeda_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                 SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
