/* Fails each allocation of a job in turn: an error comes back, or the job does without and gives
 * the same answer, and nothing leaks. The jobs start no more than two threads. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocation/failing.h"
#include "support/memory.h"
#include "testing.h"

/* Makes the call only while all is well, so that a job reads straight down to its clean-up. */
#define STEP(call) (status = status == HMMEDA_OK ? (call) : status)

typedef hmmeda_status (*job)(const void *settings, double *answer);

static void fail_each_allocation(const char *label, job work, const void *settings) {
    double expected = 0;
    size_t alive = allocations_alive();
    fail_allocation(0);
    assert_ok(work(settings, &expected));
    size_t count = allocations_tried();
    assert_true(count > 0);
    for (size_t number = 1; number <= count; number++) {
        double answer = 0;
        test_error.message[0] = '\0';
        fail_allocation(number);
        hmmeda_status status = work(settings, &answer);
        fail_allocation(0);
        bool reported = status == HMMEDA_ERROR_MEMORY && strstr(test_error.message, "memory");
        if (!(status == HMMEDA_OK ? answer == expected : reported) ||
            allocations_alive() != alive) {
            fail_msg("%s, allocation %zu of %zu: status %d (%s), answer %g for %g, %zu leaked",
                     label, number, count, status, test_error.message, answer, expected,
                     allocations_alive() - alive);
        }
    }
}

typedef struct search {
    hmmeda_space_kind kind;
    bool constrained;
    const char *const *options; /* names and values in turn, up to NULL */
    const char *journal;
} search;

enum { ITEMS = 7 };

static hmmeda_status make_space(const search *how, hmmeda_space **space) {
    static const int32_t counts[ITEMS] = {1, 2, 2, 1, 3, 2, 2};
    hmmeda_error *error = &test_error;
    switch (how->kind) {
    case HMMEDA_PERMUTATION:
        return hmmeda_space_permutation(ITEMS, how->constrained ? counts : NULL, 0, space, error);
    case HMMEDA_SUBSET:
        return hmmeda_space_subset(ITEMS, 2, 5, space, error);
    case HMMEDA_SEQUENCE:
        return hmmeda_space_sequence(ITEMS, 2, 5, how->constrained ? HMMEDA_DISTINCT : 0, space,
                                     error);
    default:
        return how->constrained ? hmmeda_space_choices(ITEMS, counts, space, error)
                                : hmmeda_space_bits(ITEMS, space, error);
    }
}

static hmmeda_status constrain(hmmeda_space_kind kind, hmmeda_space *space) {
    static const char *const names[ITEMS] = {"a", "b", "c", "d", "e", "f", "g"};
    if (kind == HMMEDA_CHOICES) {
        return hmmeda_space_set_position_names(space, names, ITEMS, &test_error);
    }
    hmmeda_status status = hmmeda_space_set_names(space, names, ITEMS, &test_error);
    if (kind == HMMEDA_SUBSET) {
        STEP(hmmeda_space_require(space, 0, &test_error));
        return STEP(hmmeda_space_exclude(space, 1, 2, &test_error));
    }
    STEP(hmmeda_space_pin(space, 0, 3, &test_error));
    return STEP((kind == HMMEDA_SEQUENCE ? hmmeda_space_forbid : hmmeda_space_before)(space, 1, 2,
                                                                                      &test_error));
}

static double rugged(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    double value = 0;
    for (size_t i = 0; i < length; i++) {
        value += sin(symbols[i] * (double)(i + 1));
    }
    return value;
}

static hmmeda_status make_options(const search *how, hmmeda_options **options) {
    hmmeda_options *first = NULL;
    hmmeda_status status = hmmeda_options_create(&first, &test_error);
    STEP(hmmeda_options_set(first, "seed", "1", &test_error));
    STEP(hmmeda_options_set(first, "threads", "1", &test_error));
    STEP(hmmeda_options_set_number(first, "evaluations", 60, &test_error));
    for (const char *const *option = how->options; *option; option += 2) {
        STEP(hmmeda_options_set(first, option[0], option[1], &test_error));
    }
    if (how->journal) {
        static const int32_t start[] = {6, 5, 4, 3, 2, 1, 0};
        static const int32_t known[] = {0, 1, 2, 3, 4, 5, 6};
        STEP(hmmeda_options_add_start(first, start, ITEMS, &test_error));
        STEP(hmmeda_options_add_known(first, known, ITEMS, 9, &test_error));
        STEP(hmmeda_options_set(first, "journal", how->journal, &test_error));
        STEP(hmmeda_options_set(first, "objective-id", "rugged", &test_error));
    }
    STEP(hmmeda_options_copy(first, options, &test_error));
    hmmeda_options_free(first);
    return status;
}

static hmmeda_status run_search(const void *settings, double *answer) {
    const search *how = settings;
    hmmeda_space *space = NULL;
    hmmeda_options *options = NULL;
    hmmeda_result *result = NULL;
    hmmeda_status status = make_space(how, &space);
    if (how->constrained) {
        STEP(constrain(how->kind, space));
    }
    STEP(make_options(how, &options));
    if (STEP(hmmeda_minimize(space, options, rugged, NULL, &result, &test_error)) == HMMEDA_OK) {
        *answer = result->value + (double)result->best_at;
    }
    hmmeda_result_free(result);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    return status;
}

/* Chooses the algorithm, with populations so small that a short search sees them turn over. */
static void choose(const hmmeda_algorithm_info *algorithm, const char **options) {
    static const char *const small[][2] = {
        {"population", "12"}, {"mu", "8"}, {"lambda", "16"}, {"states", "3"}, {"iterations", "3"}};
    *options++ = "algorithm";
    *options++ = algorithm->name;
    for (size_t own = 0; own < algorithm->option_count; own++) {
        for (size_t i = 0; i < COUNT_OF(small); i++) {
            if (strcmp(algorithm->options[own].name, small[i][0]) == 0) {
                *options++ = small[i][0];
                *options++ = small[i][1];
            }
        }
    }
    *options = NULL;
}

TEST(every_algorithm_on_every_space) {
    const hmmeda_algorithm_info *algorithm;
    for (size_t index = 0; (algorithm = hmmeda_algorithm_at(index)); index++) {
        const char *options[16];
        choose(algorithm, options);
        for (hmmeda_space_kind kind = 0; kind <= HMMEDA_CHOICES; kind++) {
            for (int constrained = 0; constrained <= algorithm->constraints; constrained++) {
                char label[100];
                snprintf(label, sizeof label, "%s on space %d%s", algorithm->name, kind,
                         constrained ? " with constraints" : "");
                if (algorithm->spaces & (1U << kind)) {
                    search how = {kind, constrained, options, NULL};
                    fail_each_allocation(label, run_search, &how);
                }
            }
        }
    }
}

TEST(noisy_and_threaded_searches) {
    static const char *const cases[][5] = {{"noisy", "true"}, {"threads", "2", "batch", "8"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        search how = {.kind = HMMEDA_PERMUTATION, .options = cases[i]};
        fail_each_allocation(cases[i][0], run_search, &how);
    }
}

/* Writes a journal, then goes on from it with the given options. */
static hmmeda_status resume_search(const void *options, double *answer) {
    char path[] = "/tmp/hmmeda-allocation-XXXXXX";
    close(mkstemp(path));
    search how = {HMMEDA_PERMUTATION, false, (const char *[]){"algorithm", "random", NULL}, path};
    hmmeda_status status = run_search(&how, answer);
    how.options = options;
    STEP(run_search(&how, answer));
    unlink(path);
    return status;
}

TEST(journals) {
    static const char *const extended[] = {"algorithm", "random", "evaluations", "90", NULL};
    static const char *const diverged[] = {"algorithm", "anneal", "evaluations", "90", NULL};
    fail_each_allocation("an extended journal", resume_search, extended);
    fail_each_allocation("a journal that diverges", resume_search, diverged);
}

static hmmeda_status use_model(const void *states, double *answer) {
    static const int32_t symbols[] = {0, 1, 2, 3, 3, 1, 0, 2, 2, 1};
    static const int32_t lengths[] = {4, 1, 5};
    const hmmeda_sequences sequences = {symbols, lengths, NULL, COUNT_OF(lengths)};
    const hmmeda_fit_settings fit = {.iterations = 2, .threads = 2};
    const hmmeda_sample_settings sample = {.count = 2, .length = 4, .distinct = true};
    int32_t out[COUNT_OF(symbols)];
    hmmeda_hmm *model = NULL;
    hmmeda_status status = hmmeda_hmm_create(*(const size_t *)states, 4, 1, &model, &test_error);
    STEP(hmmeda_hmm_fit(model, &sequences, &fit, NULL, &test_error));
    STEP(hmmeda_hmm_log_likelihood(model, &sequences, NULL, answer, &test_error));
    STEP(hmmeda_hmm_decode(model, symbols, COUNT_OF(symbols), out, NULL, &test_error));
    STEP(hmmeda_hmm_sample(model, &sample, out, &test_error));
    hmmeda_hmm_free(model);
    return status;
}

TEST(hidden_markov_models) {
    fail_each_allocation("a small model", use_model, &(size_t){2});
    fail_each_allocation("a large model", use_model, &(size_t){70});
}

static hmmeda_status use_instance(const void *text, double *answer) {
    static const int32_t order[] = {2, 0, 1};
    int32_t parsed[COUNT_OF(order)];
    hmmeda_problem *problem = NULL;
    char *solution = NULL;
    hmmeda_status status =
        hmmeda_problem_parse(text, strlen(text), "instance", NULL, 0, &problem, &test_error);
    STEP(hmmeda_problem_format_solution(problem, order, 3, &solution, &test_error));
    STEP(hmmeda_problem_parse_solution(problem, solution, strlen(solution), "solution", parsed,
                                       NULL, &test_error));
    STEP(hmmeda_problem_score(problem, parsed, 3, answer, &test_error));
    free(solution);
    hmmeda_problem_free(problem);
    return status;
}

TEST(instances) {
    static const char *const texts[] = {
        ("TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
         "1 0 0\n2 3 0\n3 0 4\n"),
        ("TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
         "EDGE_WEIGHT_SECTION\n0 1 2\n3 0 4\n5 6 0\n"),
        "3\n0 1 2\n1 0 3\n2 3 0\n0 4 5\n4 0 6\n5 6 0\n",
        "3 2\n0 5 1 4\n0 2 1 7\n0 3 1 3\n",
        "3\n0 1 2\n4 0 3\n2 5 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        fail_each_allocation(texts[i], use_instance, texts[i]);
    }
}

static hmmeda_status select_features(const void *protocol, double *answer) {
    enum { ROWS = 40, COLUMNS = 4 };
    double cells[ROWS * COLUMNS];
    double targets[ROWS];
    int32_t rows[ROWS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        cells[i] = i == 5 ? NAN : sin(i * i);
        targets[i / COLUMNS] = cells[i] > 0;
        rows[i / COLUMNS] = i / COLUMNS;
    }
    const hmmeda_table table = {cells, targets, ROWS, COLUMNS, .classes = 2};
    const hmmeda_fold fold = {rows, ROWS / 2, rows + ROWS / 2, ROWS / 2};
    const hmmeda_selection selection = {.min_size = 1,
                                        .max_size = 2,
                                        .neighbors = 3,
                                        .protocol = *(const hmmeda_protocol *)protocol,
                                        .folds = &fold,
                                        .fold_count = 1};
    const int32_t columns[] = {1, 3};
    hmmeda_problem *problem = NULL;
    hmmeda_status status = hmmeda_problem_features(&table, &selection, &problem, NULL, &test_error);
    STEP(hmmeda_problem_score(problem, columns, 2, answer, &test_error));
    if (selection.protocol == HMMEDA_PROTOCOL_HOLDOUT) {
        hmmeda_holdout holdout = {0};
        STEP(hmmeda_problem_holdout(problem, columns, 2, 2, &holdout, &test_error));
        *answer += holdout.score + holdout.all_features_score;
    }
    hmmeda_problem_free(problem);
    return status;
}

TEST(feature_selection) {
    for (hmmeda_protocol protocol = 0; protocol <= HMMEDA_PROTOCOL_FOLDS; protocol++) {
        fail_each_allocation("feature selection", select_features, &protocol);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_on_every_space),
        cmocka_unit_test(noisy_and_threaded_searches),
        cmocka_unit_test(journals),
        cmocka_unit_test(hidden_markov_models),
        cmocka_unit_test(instances),
        cmocka_unit_test(feature_selection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
