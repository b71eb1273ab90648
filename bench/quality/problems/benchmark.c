#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "makers.h"

static const struct {
    const char *name;
    void (*make)(benchmark *self, recipe *from);
    int default_size;
    int min_size;
    uint64_t default_evaluations;
} test_problems[] = {
    {"ehrlich", make_ehrlich, 32, 16, 30000},  {"six6", make_six6, 8, 8, 65536},
    {"median", make_median, 12, 1, 10000},     {"route", make_route, 60, 2, 20000},
    {"trap", make_trap, 100, 5, 50000},        {"trap-shuffled", make_shuffled_trap, 100, 5, 50000},
    {"nk", make_adjacent_nk, 100, 5, 50000},   {"nk-random", make_random_nk, 100, 5, 50000},
    {"machines", make_machines, 60, 1, 20000}, {"spambase", make_features, 8, 1, 2000},
    {"sonar", make_features, 8, 1, 2000},      {"clean1", make_features, 8, 1, 2000},
    {"madelon", make_features, 8, 1, 2000},
};

void die(const char *subject, const char *cause) {
    fprintf(stderr, "%s: %s\n", subject, cause);
    exit(1);
}

void require(hmmeda_status status, const hmmeda_error *error) {
    if (status != HMMEDA_OK) {
        die("hmmeda", error->message);
    }
}

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        die("benchmark", "out of memory");
    }
    return memory;
}

FILE *open_data(const char *name) {
    const char *folder = getenv("HMMEDA_DATA");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared/data", name);
    FILE *file = fopen(path, "r");
    if (!file) {
        die(path, strerror(errno));
    }
    return file;
}

double draw_unit(recipe *from) {
    return erand48(from->random);
}

int draw_below(recipe *from, int bound) {
    return (int)(draw_unit(from) * bound);
}

void draw_order(recipe *from, int32_t *values, int count) {
    for (int i = 0; i < count; i++) {
        int other = draw_below(from, i + 1);
        values[i] = other < i ? values[other] : i;
        values[other] = i;
    }
}

void use_sequences(benchmark *self, int symbols, int min_length, int max_length) {
    hmmeda_error error;
    hmmeda_space *space;
    require(hmmeda_space_sequence(symbols, min_length, max_length, 0, &space, &error), &error);
    self->space = space;
}

void use_problem(benchmark *self, hmmeda_problem *problem) {
    hmmeda_problem_info info;
    hmmeda_problem_describe(problem, &info);
    self->objective = hmmeda_problem_objective;
    self->user = self->problem = problem;
    self->space = info.space;
    self->maximize = info.maximize;
    self->default_evaluations = info.default_evaluations;
}

/* Neighbouring seeds would give erand48 related streams, so they pass through a digest. */
static void seed_recipe(recipe *from) {
    char digest[HMMEDA_DIGEST_SIZE];
    hmmeda_digest(&from->seed, sizeof from->seed, digest);
    unsigned long long bits = strtoull(digest + 16, NULL, 16);
    for (int i = 0; i < 3; i++) {
        from->random[i] = (unsigned short)(bits >> (16 * i));
    }
}

static bool make_test_problem(benchmark *self, recipe *from) {
    for (size_t i = 0; i < sizeof test_problems / sizeof *test_problems; i++) {
        if (strcmp(from->name, test_problems[i].name) == 0) {
            from->size = from->size ? from->size : test_problems[i].default_size;
            if (from->size < test_problems[i].min_size) {
                die(from->name, "the size is too small");
            }
            seed_recipe(from);
            self->default_evaluations = test_problems[i].default_evaluations;
            test_problems[i].make(self, from);
            return true;
        }
    }
    return false;
}

benchmark *benchmark_open(const char *name, uint64_t seed) {
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%s", name);
    recipe from = {.name = stem, .seed = seed};
    char *colon = strrchr(stem, ':');
    if (colon) {
        *colon = '\0';
        from.size = (int)strtol(colon + 1, NULL, 10);
    }
    benchmark *self = allocate(sizeof *self);
    self->optimum = NAN;
    if (!make_test_problem(self, &from)) {
        hmmeda_error error;
        hmmeda_problem *problem;
        require(hmmeda_problem_load(stem, NULL, from.size, &problem, &error), &error);
        use_problem(self, problem);
    }
    return self;
}

void benchmark_free(benchmark *self) {
    if (self->problem) {
        hmmeda_problem_free(self->problem);
    } else {
        hmmeda_space_free((hmmeda_space *)self->space);
        free(self->user);
    }
    free(self);
}
