foreach(function malloc calloc realloc reallocarray aligned_alloc strdup strndup free)
  target_link_options(${name} PRIVATE LINKER:--wrap=${function})
endforeach()
target_sources(${name} PRIVATE unit/allocation/failing.c)
