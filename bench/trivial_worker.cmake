add_executable(trivial_worker trivial_worker.c)
