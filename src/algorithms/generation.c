#include "algorithms/generation.h"

generation generation_create(int32_t size, int32_t width, gene_encoder encode, arena *memory) {
    generation made = {.offspring = population_create(size, width, memory),
                       .target = size,
                       .next_size = size,
                       .encode = encode};
    if (encode != NULL) {
        made.nursery = population_create(size + 1, width, memory);
    }
    return made;
}

void generation_begin(generation *current, int32_t target) {
    current->offspring.count = 0;
    current->target = target;
    current->pending = 0;
    current->first_ticket = current->next_ticket;
}

static uint64_t ring_size(const generation *current) {
    return (uint64_t)current->nursery.capacity - 1;
}

solution *generation_nurse(generation *current, uint64_t ticket) {
    current->nursed_end = ticket >= current->nursed_end ? ticket + 1 : current->nursed_end;
    return &current->nursery.members[ticket % ring_size(current)];
}

hmmeda_status generation_issue(generation *current, proposal *proposed) {
    proposed->ticket = current->next_ticket++;
    current->pending++;
    return HMMEDA_OK;
}

hmmeda_status generation_seed(generation *current, const algorithm_context *context,
                              proposal *proposed) {
    if (propose_random(context, proposed) != HMMEDA_OK) {
        current->target = current->offspring.count > 0 ? current->offspring.count : current->target;
        return HMMEDA_ERROR_INFEASIBLE;
    }
    if (current->encode != NULL) {
        current->encode(current, &proposed->candidate,
                        generation_nurse(current, current->next_ticket));
    }
    return generation_issue(current, proposed);
}

static const solution *genes_of(generation *current, const observation *observed) {
    if (current->encode == NULL) {
        return &observed->candidate;
    }
    uint64_t ring = ring_size(current);
    if (observed->source != OBSERVED_OUTSIDER && observed->ticket + ring >= current->nursed_end) {
        return &current->nursery.members[observed->ticket % ring];
    }
    solution *spare = &current->nursery.members[ring];
    current->encode(current, &observed->candidate, spare);
    return spare;
}

void generation_observe(void *state, const observation *observed) {
    generation *current = state;
    if (observed->source != OBSERVED_OUTSIDER && observed->ticket >= current->first_ticket) {
        current->pending--;
    }
    /* What the predicate refuses is drawn again, as if the space had ruled it out. */
    if (observed->source != OBSERVED_REJECTION) {
        population_admit(&current->offspring, genes_of(current, observed), observed_cost(observed));
    }
}

size_t generation_wanted(const void *state) {
    const generation *current = state;
    if (generation_complete(current)) {
        return (size_t)current->next_size;
    }
    int32_t unasked = current->target - current->offspring.count - current->pending;
    return unasked > 0 ? (size_t)unasked : 0;
}
