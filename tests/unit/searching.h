/* Short ways to set up and drive a search in a test. Each fails the test on an error. */
#ifndef HMMEDA_TESTS_SEARCHING_H
#define HMMEDA_TESTS_SEARCHING_H

#include "testing.h"

/* From words such as "seed=1 evaluations=100", in printf's format. */
hmmeda_options *options_from(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Frees the options. */
hmmeda_optimizer *optimizer_from(const hmmeda_space *space, hmmeda_options *options);
hmmeda_space *plain_permutations(size_t items);

/* An objective with few ties: the sum of position-weighted symbols. `calls` may be NULL. */
double weighted_sum(const int32_t *symbols, size_t length, void *calls);

/* Evaluates and tells candidates `first` to `end` of the batch with weighted_sum. */
void tell_range(hmmeda_optimizer *search, const hmmeda_batch *batch, size_t first, size_t end);
hmmeda_result run_to_end(hmmeda_optimizer *search, hmmeda_objective objective, void *user);
void assert_same_result(const hmmeda_result *first, const hmmeda_result *second);

#endif
