/* Random spaces that are small enough to list by brute force, with a plain reading of each rule. */
#ifndef HMMEDA_TESTS_SMALL_SPACES_H
#define HMMEDA_TESTS_SMALL_SPACES_H

#include "space/space.h"
#include "support/random.h"

enum { SMALL_SYMBOLS = 5, SMALL_LENGTH = 6, SMALL_RULES = 14, SMALL_CODES = 46656 };

typedef struct small_space {
    hmmeda_space_kind kind;
    unsigned flags;
    int32_t symbols;
    int32_t min_length;
    int32_t max_length;
    int32_t counts[SMALL_LENGTH]; /* each item's copies, or each position's values */
    rule pins[SMALL_RULES];
    rule pairs[SMALL_RULES];
    int32_t required[SMALL_RULES];
    int32_t pin_count;
    int32_t pair_count;
    int32_t required_count;
} small_space;

small_space small_space_draw(rng *random);
hmmeda_space *small_space_declare(const small_space *plan);

/* Whether the rules contradict a declared symmetry. */
bool small_space_is_lopsided(const small_space *plan);
bool small_space_has_shape(const small_space *plan, const solution *candidate);
bool small_space_holds(const small_space *plan, const solution *candidate);

/* A number below SMALL_CODES that is equal for solutions that the space calls the same. */
int32_t small_space_class(const small_space *plan, const solution *candidate);

/* Steps through every list of symbols up to the greatest length, starting from the empty one. */
bool small_space_next(const small_space *plan, solution *list);

/* Marks the class of every solution, and returns how many classes there are. */
int32_t small_space_list(const small_space *plan, bool feasible[SMALL_CODES]);

/* Seeded options, then `words`, with a population so small that the algorithm soon learns. */
hmmeda_options *small_options(const hmmeda_algorithm_info *info, const char *words);

#endif
