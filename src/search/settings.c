/* Resolves options into the settings of one search. */
#include <math.h>
#include <sys/random.h>

#include "search/journal/journal.h"
#include "search/options.h"
#include "support/clock.h"
#include "support/error.h"

/* Up to this many workers, the batch and so the result stay the same. */
enum { WORKERS_IN_A_DEFAULT_BATCH = 8 };

/* A general option, which was checked when it was set. */
static double general_value(const hmmeda_options *options, const char *name, double fallback) {
    const char *text = hmmeda_options_get(options, name);
    double value = fallback;
    if (text != NULL) {
        option_parse(option_find(NULL, name), text, &value, NULL);
    }
    return value;
}

/* Nine digits at most, so that it is easy to type again. */
static uint64_t draw_seed(void) {
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits) {
        bits = mix_bits((uint64_t)(clock_seconds() * 1e9));
    }
    return bits % 1000000000;
}

static uint64_t chosen_seed(const hmmeda_options *options) {
    double seed = general_value(options, "seed", NAN);
    return isnan(seed) ? draw_seed() : (uint64_t)seed;
}

hmmeda_status hmmeda_options_settle_seed(hmmeda_options *options, uint64_t *seed,
                                         hmmeda_error *error) {
    *seed = chosen_seed(options);
    const char *path = hmmeda_options_get(options, "journal");
    hmmeda_status status = path != NULL && hmmeda_options_get(options, "seed") == NULL
                               ? journal_peek_seed(path, seed, error)
                               : HMMEDA_OK;
    return status == HMMEDA_OK ? hmmeda_options_set_number(options, "seed", (double)*seed, error)
                               : status;
}

static bool serves_kind(const algorithm *method, const hmmeda_space *space) {
    return (method->info.spaces >> space->kind & 1U) != 0;
}

static bool serves(const algorithm *method, const hmmeda_space *space) {
    return serves_kind(method, space) &&
           (method->info.constraints || (!space->constrained && space->copies == NULL));
}

static hmmeda_status check_support(const algorithm *method, const hmmeda_space *space,
                                   hmmeda_error *error) {
    if (serves(method, space)) {
        return HMMEDA_OK;
    }
    /* The default serves every space. */
    const char *able = algorithm_at(0)->info.name;
    if (!serves_kind(method, space)) {
        return FAIL(error, HMMEDA_ERROR_UNSUPPORTED, "%s cannot search a %s space; %s can",
                    method->info.name, space_kind_name(space->kind), able);
    }
    return FAIL(error, HMMEDA_ERROR_UNSUPPORTED, "%s cannot serve %s; %s can", method->info.name,
                space->constrained ? "constraints" : "repeated items", able);
}

static hmmeda_status refuse_foreign_options(const hmmeda_options *options, const algorithm *method,
                                            hmmeda_error *error) {
    for (size_t i = 0; i < options->count; i++) {
        const char *name = options->values[i].name;
        if (option_find(NULL, name) != NULL || option_find(method, name) != NULL) {
            continue;
        }
        size_t owner = 0;
        while (option_find(algorithm_at(owner), name) == NULL) {
            owner++;
        }
        return FAIL(error, HMMEDA_ERROR_OPTION, "%s has no option \"%s\"; %s has",
                    method->info.name, name, algorithm_at(owner)->info.name);
    }
    return HMMEDA_OK;
}

static hmmeda_status resolve_method_options(const hmmeda_options *options, arena *memory,
                                            search_settings *settings, hmmeda_error *error) {
    const hmmeda_algorithm_info *info = &settings->method->info;
    double *values = ARENA_ARRAY(memory, info->option_count, double);
    if (values == NULL) {
        return fail_memory(error);
    }
    settings->method_options = values;
    hmmeda_status status = refuse_foreign_options(options, settings->method, error);
    for (size_t i = 0; status == HMMEDA_OK && i < info->option_count; i++) {
        const char *text = hmmeda_options_get(options, info->options[i].name);
        text = text != NULL ? text : info->options[i].fallback;
        values[i] = NAN;
        if (text != NULL) {
            status = option_parse(&info->options[i], text, &values[i], error);
        }
    }
    return status;
}

static size_t chosen_batch(const hmmeda_options *options, const algorithm *method) {
    size_t workers = (size_t)general_value(options, "workers", 1);
    size_t batch = method->default_batch;
    if (workers > WORKERS_IN_A_DEFAULT_BATCH && batch != 0 && batch < workers) {
        batch = workers;
    }
    return (size_t)general_value(options, "batch", (double)batch);
}

hmmeda_status settings_resolve(const hmmeda_options *options, const hmmeda_space *space,
                               arena *memory, search_settings *settings, hmmeda_error *error) {
    const char *name = hmmeda_options_get(options, "algorithm");
    const algorithm *method = name != NULL ? algorithm_find(name) : algorithm_at(0);
    *settings = (search_settings){
        .method = method,
        .evaluations = (uint64_t)general_value(options, "evaluations", 0),
        .seconds = general_value(options, "seconds", 0),
        .target = general_value(options, "target", NAN),
        .seed = chosen_seed(options),
        .threads = (size_t)general_value(options, "threads", 0),
        .batch = chosen_batch(options, method),
        .maximize = general_value(options, "maximize", 0) != 0,
        .count_repeats = general_value(options, "count-repeats", 0) != 0,
        .noisy = general_value(options, "noisy", 0) != 0,
        .feasible = options->feasible,
        .feasible_user = options->feasible_user,
    };
    hmmeda_status status = check_support(method, space, error);
    return status == HMMEDA_OK ? resolve_method_options(options, memory, settings, error) : status;
}
