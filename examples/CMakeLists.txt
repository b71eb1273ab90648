# Builds the C examples against an installed hmmeda.
cmake_minimum_required(VERSION 3.20)
project(hmmeda_examples LANGUAGES C)

find_package(hmmeda REQUIRED)

add_executable(minimize minimize.c)
target_link_libraries(minimize PRIVATE hmmeda::hmmeda)

add_executable(ask_tell ask_tell.c)
target_link_libraries(ask_tell PRIVATE hmmeda::static)
