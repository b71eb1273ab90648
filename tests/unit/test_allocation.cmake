foreach(function malloc calloc realloc reallocarray aligned_alloc strdup strndup free)
  target_link_options(test_allocation PRIVATE LINKER:--wrap=${function})
endforeach()
target_sources(test_allocation PRIVATE unit/allocation/failing.c)
