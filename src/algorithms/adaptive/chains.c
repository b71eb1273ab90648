/* What a chain does with the cost of one of its candidates. Siblings are made from one parent and
 * only one can follow it, so the good moves of the others are kept and tried again together. */
#include <math.h>

#include "algorithms/adaptive/state.h"

enum { FARTHEST_DRIFT = 3 };

static spare_move spare_of(const attempt *made) {
    const move *change = &made->change;
    const solution *parent = &made->parent;
    bool inside = change->first < parent->length;
    return (spare_move){*change, inside ? parent->symbols[change->first] : -1,
                        inside ? parent->symbols[change->last] : -1};
}

static void keep_spare(chain *from, spare_move spare) {
    if (from->spare_count < MOST_SPARE_MOVES) {
        from->spares[from->spare_count++] = spare;
    }
}

void chain_follow(chain *from, const solution *next, double cost) {
    solution_copy(&from->current, next);
    from->cost = cost;
    from->retests = 0;
    from->gained = false;
    from->version++;
}

static void update_stakes(const attempt *made, const observation *observed, double change,
                          bool followed) {
    stake *stakes = made->from->stakes;
    if (stakes == NULL || made->source == SOURCE_START || change == INFINITY) {
        return;
    }
    if (made->source == SOURCE_SLIDE || (made->single && made->change.kind != MOVE_CHANGE)) {
        if (followed) {
            stakes_move(stakes, made->parent.length, &made->change, change < 0);
        }
    } else if (made->parent.length == observed->candidate.length &&
               (followed || (change >= 0 && made->parent_cost == made->from->cost))) {
        /* What mattered is gone once a climb is accepted. */
        stakes_learn(stakes, &made->parent, &observed->candidate,
                     followed && change > 0 ? 0 : change);
    }
}

static void observe_step(adaptive *self, const attempt *made, const observation *observed,
                         double change) {
    chain *from = made->from;
    bool gain = made->single && change < 0;
    bool first = made->version == from->version && change <= made->allowance;
    /* A walk is worth many steps, so a sibling undoes it only to set a record. */
    bool overtaken = made->version < from->walked_at;
    bool better = observed->cost < (overtaken ? self->plan.now.best.cost : from->cost);
    update_stakes(made, observed, change, first || better);
    if (first || better) {
        if (!first && from->gained) {
            keep_spare(from, from->last_gain);
        }
        chain_follow(from, &observed->candidate, observed->cost);
        from->gained = gain;
        if (gain) {
            from->last_gain = spare_of(made);
        }
    } else if (gain && !overtaken) {
        keep_spare(from, spare_of(made));
    }
}

void chain_observe(adaptive *self, const attempt *made, const observation *observed,
                   double change) {
    chain *from = made->from;
    if (made->source == SOURCE_RETEST) {
        if (made->version == from->version && isfinite(observed->cost - from->cost)) {
            from->cost += (observed->cost - from->cost) / (++from->retests + 1);
        }
    } else if (made->source == SOURCE_WALK) {
        from->walking = false;
        if (change <= made->allowance && observed->cost < INFINITY) {
            chain_follow(from, &observed->candidate, observed->cost);
            from->walked_at = from->version;
        }
    } else {
        observe_step(self, made, observed, change);
    }
}

static int32_t nearest_position(const solution *in, int32_t symbol, int32_t around) {
    for (int32_t distance = 0; distance <= FARTHEST_DRIFT; distance++) {
        for (int32_t position = around - distance; position <= around + distance;
             position += distance > 0 ? 2 * distance : 1) {
            if (position >= 0 && position < in->length && in->symbols[position] == symbol) {
                return position;
            }
        }
    }
    return -1;
}

/* Finds the move's place again in a solution that other moves may have shifted a little. */
static bool retarget(const hmmeda_space *space, const solution *in, spare_move spare, move *found) {
    *found = spare.change;
    found->first = nearest_position(in, spare.first_symbol, spare.change.first);
    if (found->first < 0) {
        return false;
    }
    if (found->kind >= MOVE_CHANGE) {
        bool fits = found->kind == MOVE_ADD    ? in->length < space->max_length
                    : found->kind == MOVE_DROP ? in->length > space->min_length
                                               : found->first == spare.change.first;
        return fits && (found->kind == MOVE_DROP || !space_is_distinct(space) ||
                        !solution_holds(in, found->symbol));
    }
    found->last = nearest_position(in, spare.last_symbol, spare.change.last);
    found->middle += spare.change.middle == spare.change.last ? found->last - spare.change.last
                                                              : found->first - spare.change.first;
    return found->first < found->middle && found->middle <= found->last;
}

bool propose_merged(adaptive *self, attempt *made, solution *candidate) {
    chain *from = made->from;
    const hmmeda_space *space = self->context.space;
    if (from->spare_count == 0 || self->without == PART_MERGES) {
        return false;
    }
    solution_copy(candidate, &from->current);
    int merged = 0;
    while (from->spare_count > 0) {
        move found;
        if (retarget(space, candidate, from->spares[--from->spare_count], &found)) {
            move_apply(&found, candidate);
            made->change = found;
            merged++;
        }
    }
    made->source = SOURCE_MERGE;
    made->single = merged == 1;
    made->allowance = thermostat_allowance(&self->heat, self->context.random);
    return merged > 0 && (!space->constrained || builder_accepts(self->context.builder, candidate));
}
