#include "space/enumerator.h"

#include "space/prefix.h"

struct space_enumerator {
    const hmmeda_space *space;
    prefix partial;
    bool at_solution; /* `partial` holds the solution that was given last */
    bool any_found;   /* of the current length */
    bool finished;
};

space_enumerator *enumerator_create(const hmmeda_space *space, arena *memory) {
    space_enumerator *enumerator = ARENA_ARRAY(memory, 1, space_enumerator);
    if (enumerator == NULL || !prefix_create(&enumerator->partial, space, memory)) {
        return NULL;
    }
    enumerator->space = space;
    prefix_start(&enumerator->partial, space->min_length);
    return enumerator;
}

/* Choices count like an odometer. */
static prefix_outcome advance_choices(const hmmeda_space *space, int32_t *values) {
    for (int32_t position = space->max_length - 1; position >= 0; position--) {
        if (++values[position] < space->value_counts[position]) {
            return PREFIX_READY;
        }
        values[position] = 0;
    }
    return PREFIX_NONE;
}

/* The next solution of the current length. */
static prefix_outcome advance(space_enumerator *enumerator) {
    const hmmeda_space *space = enumerator->space;
    prefix *partial = &enumerator->partial;
    if (space->kind == HMMEDA_CHOICES) {
        return enumerator->at_solution ? advance_choices(space, partial->symbols) : PREFIX_READY;
    }
    int32_t first = partial->symbols[0];
    prefix_outcome outcome = enumerator->at_solution ? prefix_backtrack(partial) : PREFIX_READY;
    if (outcome == PREFIX_READY) {
        outcome = prefix_complete(partial, choose_any, NULL, prefix_patience(space));
    }
    /* Any one first item shows every cycle. */
    bool rotated = (space->flags & HMMEDA_CYCLIC) != 0 && !space->constrained &&
                   enumerator->any_found && partial->symbols[0] != first;
    return rotated ? PREFIX_NONE : outcome;
}

enumerator_step enumerator_next(space_enumerator *enumerator, solution *found) {
    prefix *partial = &enumerator->partial;
    while (!enumerator->finished) {
        prefix_outcome outcome = advance(enumerator);
        enumerator->at_solution = outcome == PREFIX_READY;
        if (outcome == PREFIX_READY) {
            enumerator->any_found = true;
            solution_copy(found, &(solution){partial->symbols, partial->goal});
            return ENUMERATOR_FOUND;
        }
        if (outcome == PREFIX_GAVE_UP) {
            enumerator->at_solution = partial->length == partial->goal;
            return ENUMERATOR_GAVE_UP;
        }
        /* Without a solution of this length there is no longer one. */
        enumerator->finished =
            !enumerator->any_found || partial->goal == enumerator->space->max_length;
        enumerator->any_found = false;
        if (!enumerator->finished) {
            prefix_start(partial, partial->goal + 1);
        }
    }
    return ENUMERATOR_FINISHED;
}
