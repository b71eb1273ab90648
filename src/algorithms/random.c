/* Random search: the floor that every other algorithm should beat. */
#include "algorithms/population.h"
#include "algorithms/table.h"

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    (void)error;
    *state = (void *)context;
    return HMMEDA_OK;
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    return propose_random(state, proposed);
}

static void observe(void *state, const observation *observed) {
    (void)state, (void)observed;
}

const algorithm random_algorithm = {
    .info = {.name = "random",
             .summary = "independent random solutions",
             .spaces = SERVES_ALL,
             .constraints = true},
    .default_batch = 64,
    .create = create,
    .propose = propose,
    .observe = observe,
};
