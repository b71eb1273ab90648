file(GLOB problem_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/problems/*.c)

add_executable(quality_run EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/quality_run.c ${problem_sources})
target_link_libraries(quality_run PRIVATE hmmeda_static m)

add_library(quality_problems MODULE EXCLUDE_FROM_ALL ${problem_sources})
target_link_libraries(quality_problems PRIVATE hmmeda_static m)
set_target_properties(quality_problems PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
