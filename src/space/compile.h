/* The steps of space_compile. */
#ifndef HMMEDA_SPACE_COMPILE_H
#define HMMEDA_SPACE_COMPILE_H

#include "space/space.h"

/* A copy with sorted rules and the tables that checking a solution needs. It is not validated. */
hmmeda_status space_tabulate(const hmmeda_space *space, hmmeda_space **copy, hmmeda_error *error);

/* Names the conflict, if a few rules show one by themselves. */
hmmeda_status space_find_conflict(const hmmeda_space *space, hmmeda_error *error);

/* Adds the tables that steer a prefix clear of dead ends. Refuses a cycle of before rules. */
hmmeda_status space_look_ahead(hmmeda_space *space, hmmeda_error *error);

/* Names the conflict, if a bounded search proves that there is no solution. */
hmmeda_status space_try_building(const hmmeda_space *space, hmmeda_error *error);

#endif
