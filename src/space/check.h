/* Tests whole solutions against the declared constraints of a compiled space. */
#ifndef HMMEDA_SPACE_CHECK_H
#define HMMEDA_SPACE_CHECK_H

#include "space/space.h"

/* The first rule that a solution of the right shape breaks, as it was declared. */
typedef struct violation {
    const rule_list *list; /* the space's list that holds the rule; NULL if none is broken */
    rule broken;
} violation;

/* `scratch` holds two numbers a symbol. For a subset it starts and ends as zeros. */
violation space_violation(const hmmeda_space *space, const solution *candidate, int32_t *scratch);

/* For each item of a permutation, the positions of its first and last copies. */
typedef struct item_places {
    int32_t *first;
    int32_t *last;
} item_places;

item_places space_locate(const hmmeda_space *space, const solution *order, int32_t *scratch);

/* For a sequence with forbidden pairs: whether this is one. */
bool space_forbids(const hmmeda_space *space, int32_t first, int32_t second);

#endif
