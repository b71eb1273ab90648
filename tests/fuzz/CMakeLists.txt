# Each fuzz_*.c is a libFuzzer program, which may call the library's and the command's internals.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)

add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -Wno-missing-prototypes -UNDEBUG)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE hmmeda_command_parts hmmeda_internal)
  add_dependencies(fuzzers ${name})
endforeach()
