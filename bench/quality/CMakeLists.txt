file(GLOB problem_sources CONFIGURE_DEPENDS problems/*.c)

add_executable(quality_run quality_run.c ${problem_sources})
target_link_libraries(quality_run PRIVATE hmmeda_static m)

add_library(quality_problems MODULE ${problem_sources})
target_link_libraries(quality_problems PRIVATE hmmeda_static m)
set_target_properties(quality_problems PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
