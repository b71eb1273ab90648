# find_package(hmmeda) gives hmmeda::hmmeda, the shared library, and hmmeda::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/hmmeda-targets.cmake)
