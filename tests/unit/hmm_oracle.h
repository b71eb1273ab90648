/* Plain HMM algorithms that check the library's, and random data for them. */
#ifndef HMMEDA_TESTS_HMM_ORACLE_H
#define HMMEDA_TESTS_HMM_ORACLE_H

#include "hmm/model.h"
#include "support/memory.h"

hmmeda_hmm *random_hmm(size_t states, size_t symbols, uint64_t seed);
hmmeda_hmm *given_hmm(size_t states, size_t symbols, const double *initial,
                      const double *transitions, const double *emissions);
hmmeda_hmm *copy_hmm(const hmmeda_hmm *model);
/* The greatest difference between two models' parameters; NaN if any is NaN. */
double hmm_distance(const hmmeda_hmm *left, const hmmeda_hmm *right);

/* With uniform symbols, lengths and weights. */
hmmeda_sequences random_sequences(arena *memory, size_t count, int32_t symbols, int32_t shortest,
                                  int32_t longest, rng *random);

/* Steps through all strings of digits below `base`, from all zeros. False after the last. */
bool next_string(int32_t *digits, size_t length, int32_t base);
double path_log_probability(const hmmeda_hmm *model, const int32_t *symbols, const int32_t *path,
                            size_t length);

/* One iteration of Baum-Welch. Both return the weighted log-likelihood that it started from. */
double enumerated_iteration(hmmeda_hmm *model, const hmmeda_sequences *sequences);
/* In double precision: with scaling, or with logarithms, which are slow and cannot underflow. */
double plain_iteration(hmmeda_hmm *model, const hmmeda_sequences *sequences, bool logarithms);
/* Its first half, with logarithms. `counts` is a model of the same size. */
double expected_counts(const hmmeda_hmm *model, const hmmeda_sequences *sequences,
                       hmmeda_hmm *counts);

#endif
