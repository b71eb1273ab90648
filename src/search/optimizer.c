/* Making and freeing an optimizer. */
#include "search/optimizer.h"

#include <stdlib.h>

#include "support/error.h"

enum { METHOD_STREAM, SUPPLY_STREAM };
enum { USUAL_BATCH = 8, GUESSED_EVALUATIONS_A_SYMBOL = 1000 };

static solution solution_room(const hmmeda_space *space, arena *memory) {
    return (solution){ARENA_ARRAY(memory, (size_t)space->max_length, int32_t), 0};
}

static search_budget first_budget(const hmmeda_optimizer *search) {
    const search_settings *settings = &search->settings;
    uint64_t guess = GUESSED_EVALUATIONS_A_SYMBOL * (uint64_t)search->space->max_length;
    bool timed = settings->evaluations == 0 && settings->seconds > 0;
    return (search_budget){.limit = timed ? guess : settings->evaluations};
}

static hmmeda_status open_state(hmmeda_optimizer *search, hmmeda_error *error) {
    const search_settings *settings = &search->settings;
    search_state *state = &search->state;
    *state = (search_state){
        .method_random = rng_seeded(settings->seed, METHOD_STREAM),
        .supply_random = rng_seeded(settings->seed, SUPPLY_STREAM),
        .budget = first_budget(search),
        .allowed = settings->evaluations,
        .score.best_cost = INFINITY,
    };
    ledger_init(&state->book, (size_t)search->space->max_length);
    state->score.best = solution_room(search->space, &state->memory);
    state->supply_builder = builder_create(search->space, &state->memory);
    state->enumerator = enumerator_create(search->space, &state->memory);
    state->context = (algorithm_context){
        .space = search->space,
        .builder = builder_create(search->space, &state->memory),
        .memory = &state->memory,
        .random = &state->method_random,
        .threads = search->threads,
        .budget = &state->budget,
        .options = settings->method_options,
        .batch = settings->batch > 0 ? settings->batch : USUAL_BATCH,
        .noisy = settings->noisy,
    };
    if (state->memory.failed) {
        return fail_memory(error);
    }
    return settings->method->create(&state->context, &state->method, error);
}

static void close_state(hmmeda_optimizer *search) {
    search_state *state = &search->state;
    if (state->method != NULL && search->settings.method->destroy != NULL) {
        search->settings.method->destroy(state->method);
    }
    cache_free(&state->seen);
    ledger_free(&state->book);
    solution_list_free(&state->starts);
    free(state->score.history);
    arena_release(&state->memory);
    *state = (search_state){0};
}

static hmmeda_status check_given(hmmeda_optimizer *search, const solution_list *list,
                                 const char *role, hmmeda_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        solution given = solution_list_at(list, i);
        hmmeda_error cause;
        hmmeda_status status =
            hmmeda_space_check(search->space, given.symbols, list->entries[i].length, &cause);
        if (status != HMMEDA_OK) {
            return FAIL(error, status, "%s solution %zu: %s", role, i + 1, cause.message);
        }
        if (!search_is_feasible(search, &given)) {
            return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                        "%s solution %zu: the feasible predicate refuses it", role, i + 1);
        }
    }
    return HMMEDA_OK;
}

static hmmeda_status take_given(hmmeda_optimizer *search, const hmmeda_options *options,
                                hmmeda_error *error) {
    for (size_t i = 0; i < options->starts.count; i++) {
        solution start = solution_list_at(&options->starts, i);
        if (!solution_list_add(&search->state.starts, start.symbols, (size_t)start.length, 0)) {
            return fail_memory(error);
        }
    }
    hmmeda_status status = HMMEDA_OK;
    for (size_t i = 0; status == HMMEDA_OK && i < options->known.count; i++) {
        solution known = solution_list_at(&options->known, i);
        double cost = search_cost(search, options->known.entries[i].value);
        status = search_add_known(search, &known, cost, error);
    }
    return status;
}

static hmmeda_status prepare(hmmeda_optimizer *search, const hmmeda_space *space,
                             const hmmeda_options *options, hmmeda_error *error) {
    hmmeda_status status = space_compile(space, &search->space, error);
    if (status == HMMEDA_OK) {
        status =
            settings_resolve(options, search->space, &search->memory, &search->settings, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    search->threads = thread_pool_create(search->settings.threads);
    search->keys = key_maker_create(search->space, &search->memory);
    search->shown = solution_room(search->space, &search->memory);
    search->preview = solution_room(search->space, &search->memory);
    search->members =
        ARENA_ARRAY(&search->memory, (size_t)search->space->symbols / 64 + 1, uint64_t);
    if (search->threads == NULL || search->memory.failed) {
        return fail_memory(error);
    }
    status = check_given(search, &options->starts, "start", error);
    return status == HMMEDA_OK ? check_given(search, &options->known, "known", error) : status;
}

hmmeda_status hmmeda_optimizer_create(const hmmeda_space *space, const hmmeda_options *options,
                                      hmmeda_optimizer **optimizer, hmmeda_error *error) {
    static const hmmeda_options defaults = {0};
    options = options != NULL ? options : &defaults;
    *optimizer = NULL;
    hmmeda_optimizer *search = calloc(1, sizeof *search);
    if (search == NULL) {
        return fail_memory(error);
    }
    search->started = clock_seconds();
    search->ended = -1;
    hmmeda_status status = prepare(search, space, options, error);
    if (status == HMMEDA_OK) {
        status = open_state(search, error);
    }
    if (status == HMMEDA_OK) {
        status = take_given(search, options, error);
    }
    if (status != HMMEDA_OK) {
        hmmeda_optimizer_free(search);
        return status;
    }
    *optimizer = search;
    return HMMEDA_OK;
}

void hmmeda_optimizer_free(hmmeda_optimizer *optimizer) {
    if (optimizer == NULL) {
        return;
    }
    close_state(optimizer);
    free(optimizer->out.symbols);
    free(optimizer->out.lengths);
    free(optimizer->out.ids);
    if (optimizer->threads != NULL) {
        thread_pool_free(optimizer->threads);
    }
    hmmeda_space_free(optimizer->space);
    arena_release(&optimizer->memory);
    free(optimizer);
}

const hmmeda_hmm *hmmeda_optimizer_model(const hmmeda_optimizer *optimizer) {
    const algorithm *method = optimizer->settings.method;
    return method->model != NULL ? method->model(optimizer->state.method) : NULL;
}
