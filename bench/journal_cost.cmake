add_executable(journal_cost journal_cost.c)
target_link_libraries(journal_cost PRIVATE hmmeda_internal m Threads::Threads)
