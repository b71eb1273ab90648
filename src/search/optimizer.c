/* Making and freeing an optimizer. */
#include "search/optimizer.h"

#include <stdlib.h>

#include "support/error.h"

enum { METHOD_STREAM, SUPPLY_STREAM };
enum { USUAL_BATCH = 8, GUESSED_EVALUATIONS_A_SYMBOL = 1000 };

static solution solution_room(const hmmeda_space *space, arena *memory) {
    return (solution){ARENA_ARRAY(memory, (size_t)space->max_length, int32_t), 0};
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

hmmeda_status search_begin(hmmeda_optimizer *search, const journal_header *header,
                           hmmeda_error *error) {
    close_state(search);
    const search_settings *settings = &search->settings;
    search_state *state = &search->state;
    *state = (search_state){
        .method_random = rng_seeded(settings->seed, METHOD_STREAM),
        .supply_random = rng_seeded(settings->seed, SUPPLY_STREAM),
        .allowed = header->budget,
        .score.best_cost = INFINITY,
    };
    search_set_limit(search, header->estimate);
    ledger_init(&state->book, (size_t)search->space->max_length);
    state->score.best = solution_room(search->space, &state->memory);
    state->supply_builder = builder_create(search->space, &state->memory);
    state->enumerator = enumerator_create(search->space, &state->memory);
    state->leaders = settings->noisy ? leaders_create(search->space, &state->memory) : NULL;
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
        .cancel = &search->interrupted,
    };
    if (state->memory.failed) {
        return fail_memory(error);
    }
    return settings->method->create(&state->context, &state->method, error);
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
    return search_check_given(search, options, error);
}

static journal_header first_header(const hmmeda_optimizer *search) {
    const search_settings *settings = &search->settings;
    uint64_t guess = GUESSED_EVALUATIONS_A_SYMBOL * (uint64_t)search->space->max_length;
    bool timed = settings->evaluations == 0 && settings->seconds > 0;
    return (journal_header){.maximize = settings->maximize,
                            .seed = settings->seed,
                            .batch = settings->batch,
                            .budget = settings->evaluations,
                            .estimate = timed ? guess : settings->evaluations};
}

static hmmeda_status open_journal(hmmeda_optimizer *search, const hmmeda_options *options,
                                  hmmeda_error *error) {
    const char *objective_id = hmmeda_options_get(options, "objective-id");
    if (objective_id == NULL) {
        return FAIL(error, HMMEDA_ERROR_OPTION,
                    "a journal needs an objective-id (objective_id): any text that changes when "
                    "the objective does");
    }
    journal_header header = first_header(search);
    hmmeda_status status = journal_open(hmmeda_options_get(options, "journal"), search->space,
                                        objective_id, &header, &search->log, error);
    search->settings.seed = header.seed;
    search->settings.batch = (size_t)header.batch;
    return status;
}

/* After the journal's budgets comes the caller's. */
static hmmeda_status take_over(hmmeda_optimizer *search, hmmeda_error *error) {
    const search_state *state = &search->state;
    uint64_t allowed = search->settings.evaluations;
    if (state->allowed != allowed || (search->settings.seconds == 0 && state->limit != allowed)) {
        search_record(search, (record){.event = EVENT_BUDGET, .number = allowed}, NULL);
        search_set_budget(search, allowed);
    }
    search->restored_until = state->last_id;
    return journal_flush(search->log, error);
}

static hmmeda_status start(hmmeda_optimizer *search, const hmmeda_options *options,
                           hmmeda_error *error) {
    solution_list known = {0};
    size_t known_taken = 0;
    hmmeda_status status = HMMEDA_OK;
    if (hmmeda_options_get(options, "journal") == NULL) {
        journal_header header = first_header(search);
        status = search_begin(search, &header, error);
    } else if ((status = open_journal(search, options, error)) == HMMEDA_OK) {
        status = search_replay(search, &known, &known_taken, error);
    }
    if (status == HMMEDA_OK) {
        status = search_take_given(search, options, &known, known_taken, error);
    }
    solution_list_free(&known);
    return status == HMMEDA_OK && search->log != NULL ? take_over(search, error) : status;
}

hmmeda_status hmmeda_optimizer_create(const hmmeda_space *space, const hmmeda_options *options,
                                      hmmeda_optimizer **optimizer, hmmeda_error *error) {
    static const hmmeda_options defaults = {0};
    options = options != NULL ? options : &defaults;
    *optimizer = NULL;
    if (space == NULL) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "the space is NULL");
    }
    hmmeda_optimizer *search = calloc(1, sizeof *search);
    if (search == NULL) {
        return fail_memory(error);
    }
    search->started = clock_seconds();
    search->ended = -1;
    hmmeda_status status = prepare(search, space, options, error);
    if (status == HMMEDA_OK) {
        status = start(search, options, error);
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
    if (optimizer->log != NULL && search_failed_throughout(optimizer)) {
        journal_retract(optimizer->log);
    }
    journal_close(optimizer->log);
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
