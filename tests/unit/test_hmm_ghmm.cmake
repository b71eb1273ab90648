find_library(GHMM_LIBRARY ghmm)
if(GHMM_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/hmm_ghmm.c)
  target_compile_definitions(${name} PRIVATE HAVE_GHMM)
  # Debian's GHMM calls ATLAS without linking to it.
  target_link_libraries(${name} PRIVATE ${GHMM_LIBRARY} -l:liblapack_atlas.so.3)
endif()
