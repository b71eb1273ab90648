/* The algorithms. A new one is a file that defines it, a line here and a row in table.c. */
#ifndef HMMEDA_ALGORITHMS_TABLE_H
#define HMMEDA_ALGORITHMS_TABLE_H

#include "algorithms/algorithm.h"

/* For hmmeda_algorithm_info.spaces. */
enum {
    SERVES_PERMUTATIONS = 1 << HMMEDA_PERMUTATION,
    SERVES_SUBSETS = 1 << HMMEDA_SUBSET,
    SERVES_SEQUENCES = 1 << HMMEDA_SEQUENCE,
    SERVES_CHOICES = 1 << HMMEDA_CHOICES,
    SERVES_ALL = SERVES_PERMUTATIONS | SERVES_SUBSETS | SERVES_SEQUENCES | SERVES_CHOICES
};

extern const algorithm adaptive_algorithm;
extern const algorithm hmm_eda_algorithm;
extern const algorithm ga_algorithm;
extern const algorithm pbil_algorithm;
extern const algorithm ehbsa_algorithm;
extern const algorithm nhbsa_algorithm;
extern const algorithm dt_eda_algorithm;
extern const algorithm ice_algorithm;
extern const algorithm anneal_algorithm;
extern const algorithm random_algorithm;

#endif
