/* Runs one search for each seed, on one thread, and prints a tab-separated line for each. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "problems/benchmark.h"

static const char usage[] =
    "quality_run PROBLEM FIRST_SEED LAST_SEED [OPTION=VALUE...] [at=EVALUATIONS,...]\n"
    "PROBLEM is FILE[:INSTANCE], or NAME[:SIZE] with one of these names:\n"
    "  spambase sonar clean1 madelon ehrlich six6 median route\n"
    "  trap trap-shuffled nk nk-random machines\n"
    "Prints the seed, the best value, the evaluation that found it, the evaluations, the seconds,\n"
    "the seconds outside the objective, and the best value at each checkpoint.";

typedef struct stopwatch {
    const benchmark *problem;
    double seconds;
} stopwatch;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double timed_objective(const int32_t *symbols, size_t length, void *user) {
    stopwatch *watch = user;
    double start = now();
    double value = watch->problem->objective(symbols, length, watch->problem->user);
    watch->seconds += now() - start;
    return value;
}

static void set_number(hmmeda_options *options, const char *name, double value) {
    hmmeda_error error;
    require(hmmeda_options_set_number(options, name, value, &error), &error);
}

/* Returns the list of checkpoints. */
static const char *apply_words(hmmeda_options *options, char **words) {
    const char *checkpoints = "";
    for (; *words; words++) {
        const char *equals = strchr(*words, '=');
        if (!equals) {
            die("usage", usage);
        }
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *words), *words);
        hmmeda_error error;
        if (strcmp(name, "at") == 0) {
            checkpoints = equals + 1;
        } else {
            require(hmmeda_options_set(options, name, equals + 1, &error), &error);
        }
    }
    return checkpoints;
}

static void apply_problem(hmmeda_options *options, const benchmark *problem) {
    if (!hmmeda_options_get(options, "evaluations") && !hmmeda_options_get(options, "seconds")) {
        set_number(options, "evaluations", (double)problem->default_evaluations);
    }
    if (!hmmeda_options_get(options, "target") && !isnan(problem->optimum)) {
        set_number(options, "target", problem->optimum);
    }
    hmmeda_space_info space;
    hmmeda_space_describe(problem->space, &space);
    for (size_t i = 0; i < problem->start_count; i++) {
        hmmeda_error error;
        const int32_t *start = problem->starts + i * space.max_length;
        require(hmmeda_options_add_start(options, start, space.max_length, &error), &error);
    }
}

static double best_after(const hmmeda_result *result, uint64_t evaluations) {
    double best = NAN;
    for (size_t i = 0; i < result->history_length; i++) {
        if (result->history[i].evaluation <= evaluations) {
            best = result->history[i].value;
        }
    }
    return best;
}

static void print_checkpoints(const hmmeda_result *result, const char *checkpoints) {
    while (*checkpoints) {
        char *end;
        uint64_t evaluations = strtoull(checkpoints, &end, 10);
        if (end == checkpoints) {
            die("usage", usage);
        }
        char text[HMMEDA_NUMBER_SIZE];
        printf("\t%s", hmmeda_format_number(best_after(result, evaluations), text));
        checkpoints = end + (*end == ',');
    }
}

static void run(const char *name, uint64_t seed, char **words) {
    benchmark *problem = benchmark_open(name, seed);
    hmmeda_error error;
    hmmeda_options *options;
    require(hmmeda_options_create(&options, &error), &error);
    set_number(options, "seed", (double)seed);
    set_number(options, "threads", 1);
    const char *checkpoints = apply_words(options, words);
    apply_problem(options, problem);

    stopwatch watch = {.problem = problem};
    hmmeda_result *result;
    double start = now();
    require((problem->maximize ? hmmeda_maximize : hmmeda_minimize)(
                problem->space, options, timed_objective, &watch, &result, &error),
            &error);
    double seconds = now() - start;

    char value[HMMEDA_NUMBER_SIZE];
    printf("%" PRIu64 "\t%s\t%" PRIu64 "\t%" PRIu64 "\t%.6f\t%.6f", seed,
           hmmeda_format_number(result->value, value), result->best_at, result->evaluations,
           seconds, seconds - watch.seconds);
    print_checkpoints(result, checkpoints);
    putchar('\n');
    fflush(stdout);
    hmmeda_result_free(result);
    hmmeda_options_free(options);
    benchmark_free(problem);
}

int main(int count, char **words) {
    if (count < 4) {
        die("usage", usage);
    }
    uint64_t last = strtoull(words[3], NULL, 10);
    for (uint64_t seed = strtoull(words[2], NULL, 10); seed <= last; seed++) {
        run(words[1], seed, words + 4);
    }
    return 0;
}
