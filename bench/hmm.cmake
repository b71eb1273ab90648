# What hmm.py loads: GHMM's Baum-Welch, and a loop that runs at the CPU's peak.
add_library(hmm_peers MODULE hmm_ghmm.c hmm_peak.c)
set_source_files_properties(hmm_peak.c PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
set_target_properties(hmm_peers PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hmm_peers PRIVATE ghmm -l:liblapack_atlas.so.3)
