# Each benchmark that needs a C program describes it in a .cmake file of its own.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS *.cmake)
foreach(program ${programs})
  include(${program})
endforeach()
