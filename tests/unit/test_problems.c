/* The objectives, against their definitions. */
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/random.h"

enum { LARGEST = 300, TEXT_SIZE = 1 << 22 };

static const size_t sizes[] = {1, 2, 3, 15, 16, 17, 32, 33, 64, 65, 130, 260};

/* Whole numbers for the kernels, ones that would overflow them, and fractions. */
static const double scales[] = {1, 3001, 0.25};

typedef struct sample {
    rng random;
    char *text;
    size_t size;
    double *cells;
    size_t count;
    int32_t order[LARGEST * 10];
} sample;

#define WRITE(self, ...) ((self)->size += (size_t)sprintf((self)->text + (self)->size, __VA_ARGS__))

static sample *new_sample(uint64_t seed) {
    sample *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->random = rng_seeded(seed, 0);
    self->text = malloc(TEXT_SIZE);
    self->cells = calloc(2 * LARGEST * LARGEST, sizeof(double));
    return self;
}

static void write_cell(sample *self, double value, char ending) {
    char text[HMMEDA_NUMBER_SIZE];
    self->cells[self->count++] = value;
    WRITE(self, "%s%c", hmmeda_format_number(value, text), ending);
}

static void write_matrix(sample *self, size_t n, double scale, bool symmetric) {
    const double *matrix = self->cells + self->count;
    for (size_t cell = 0; cell < n * n; cell++) {
        size_t i = cell / n;
        size_t j = cell % n;
        double drawn = i % 5 == 3 ? 0 : scale * (rng_below(&self->random, 100) - 10);
        write_cell(self, symmetric && j < i ? matrix[j * n + i] : drawn, j + 1 < n ? ' ' : '\n');
    }
}

/* Compares the problem with `definition` on a few random orders, and frees the sample. */
static void check(sample *self, const char *kind, size_t n,
                  double (*definition)(const sample *self, size_t n)) {
    hmmeda_problem *problem = NULL;
    assert_ok(
        hmmeda_problem_parse(self->text, self->size, "sample", kind, 0, &problem, &test_error));
    for (size_t i = 0; i < n; i++) {
        self->order[i] = (int32_t)i;
    }
    for (int round = 0; round < 3; round++) {
        rng_shuffle(&self->random, self->order, n);
        assert_near(hmmeda_problem_objective(self->order, n, problem), definition(self, n), 0);
    }
    hmmeda_problem_free(problem);
    free(self->text);
    free(self->cells);
    free(self);
}

static double ordering_value(const sample *self, size_t n) {
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i + 1; j < n; j++) {
            total += self->cells[self->order[i] * n + self->order[j]];
        }
    }
    return total;
}

TEST(linear_ordering_matches_its_definition) {
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(scales); i++) {
        size_t n = sizes[i / COUNT_OF(scales)];
        sample *self = new_sample(i);
        WRITE(self, "%zu\n", n);
        write_matrix(self, n, pow(scales[i % COUNT_OF(scales)], 2), false);
        check(self, NULL, n, ordering_value);
    }
}

static double assignment_cost(const sample *self, size_t n) {
    double total = 0;
    for (size_t cell = 0; cell < n * n; cell++) {
        total += self->cells[cell] *
                 self->cells[n * n + self->order[cell / n] * n + self->order[cell % n]];
    }
    return total;
}

TEST(assignment_matches_its_definition_with_any_symmetry) {
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(scales); i++) {
        size_t n = sizes[i / COUNT_OF(scales)];
        for (int symmetry = n > 100 ? 2 : 0; symmetry < (n > 100 ? 3 : 4); symmetry++) {
            sample *self = new_sample(i);
            WRITE(self, "%zu\n", n);
            write_matrix(self, n, scales[i % COUNT_OF(scales)], symmetry & 1);
            write_matrix(self, n, scales[i % COUNT_OF(scales)], symmetry & 2);
            check(self, NULL, n, assignment_cost);
        }
    }
}

static double matrix_tour(const sample *self, size_t n) {
    double total = 0;
    for (size_t i = 0; n > 1 && i < n; i++) {
        total += self->cells[self->order[i] * n + self->order[(i + 1) % n]];
    }
    return total;
}

TEST(asymmetric_tours_stay_exact_past_32_bits) {
    const double weights[] = {1, 2e7, 1e10, 0.25};
    for (size_t i = 0; i < 10 * COUNT_OF(weights); i++) {
        size_t n = sizes[i / COUNT_OF(weights)];
        sample *self = new_sample(i);
        WRITE(self,
              "TYPE: ATSP\nDIMENSION: %zu\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
              "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n",
              n);
        write_matrix(self, n, weights[i % COUNT_OF(weights)], false);
        check(self, NULL, n, matrix_tour);
    }
}

TEST(every_layout_gives_the_same_matrix) {
    const char *const layouts[] = {"UPPER_ROW", "LOWER_ROW", "UPPER_DIAG_ROW", "LOWER_DIAG_ROW",
                                   "UPPER_COL", "LOWER_COL", "UPPER_DIAG_COL", "LOWER_DIAG_COL"};
    enum { N = 9 };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        sample *self = new_sample(i);
        write_matrix(self, N, 1, true);
        self->size = 0;
        WRITE(self,
              "TYPE: TSP\nDIMENSION: %d\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
              "EDGE_WEIGHT_FORMAT: %s\nEDGE_WEIGHT_SECTION\n",
              N, layouts[i]);
        bool by_rows = strstr(layouts[i], "ROW") != NULL;
        for (size_t cell = 0; cell < N * N; cell++) {
            size_t row = by_rows ? cell / N : cell % N;
            size_t column = by_rows ? cell % N : cell / N;
            if (row == column ? strstr(layouts[i], "DIAG") != NULL
                              : (row < column) == (layouts[i][0] == 'U')) {
                WRITE(self, "%g\n", self->cells[row * N + column]);
            }
        }
        check(self, NULL, N, matrix_tour);
    }
}

static const char *metric;

/* As the TSPLIB specification writes them. */
static double metric_tour(const sample *self, size_t n) {
    size_t axes = strstr(metric, "3D") != NULL ? 3 : 2;
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        const double *from = self->cells + axes * self->order[i];
        const double *to = self->cells + axes * self->order[(i + 1) % n];
        double x = fabs(from[0] - to[0]);
        double y = fabs(from[1] - to[1]);
        double z = axes == 3 ? fabs(from[2] - to[2]) : 0;
        double straight = sqrt(x * x + y * y + z * z);
        double pseudo = sqrt((x * x + y * y) / 10);
        total += metric[0] == 'E'   ? round(straight)
                 : metric[0] == 'C' ? ceil(straight)
                 : metric[0] == 'A' ? round(pseudo) + (round(pseudo) < pseudo)
                 : metric[2] == 'N' ? round(x + y + z)
                                    : fmax(round(x), fmax(round(y), round(z)));
    }
    return total;
}

TEST(every_metric_matches_its_definition) {
    const char *const metrics[] = {"EUC_2D", "CEIL_2D", "ATT",    "EUC_3D",
                                   "MAN_2D", "MAN_3D",  "MAX_2D", "MAX_3D"};
    const struct {
        size_t cities;
        double scale;
    } shapes[] = {{2, 1}, {40, 0.5}, {40, 1e9}, {641, 0.5}, {2500, 1e5}};
    for (size_t i = 0; i < COUNT_OF(metrics) * COUNT_OF(shapes); i++) {
        metric = metrics[i / COUNT_OF(shapes)];
        size_t n = shapes[i % COUNT_OF(shapes)].cities;
        sample *self = new_sample(i);
        WRITE(self, "DIMENSION: %zu\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n", n, metric);
        for (size_t city = 1; city <= n; city++) {
            WRITE(self, "%zu ", city);
            for (int left = strstr(metric, "3D") != NULL ? 3 : 2; left > 0; left--) {
                double drawn = rng_below(&self->random, 200) - 100;
                write_cell(self, shapes[i % COUNT_OF(shapes)].scale * drawn, left > 1 ? ' ' : '\n');
            }
        }
        check(self, NULL, n, metric_tour);
    }
}

/* The cells are jobs x machines. */
static double makespan(const sample *self, size_t jobs) {
    size_t machines = self->count / jobs;
    double ends[LARGEST + 1] = {0};
    for (size_t i = 0; i < jobs; i++) {
        for (size_t m = 1; m <= machines; m++) {
            ends[m] = fmax(ends[m], ends[m - 1]) + self->cells[self->order[i] * machines + m - 1];
        }
    }
    return ends[machines];
}

TEST(makespan_matches_its_definition_in_both_layouts) {
    for (size_t shape = 0; shape < 11 * 7 * 2; shape++) {
        size_t jobs = 1 + shape % 11;
        size_t machines = 1 + shape / 11 % 7;
        bool pairs = shape >= 11 * 7;
        sample *self = new_sample(shape);
        for (; self->count < jobs * machines; self->count++) {
            self->cells[self->count] = (1 + rng_below(&self->random, 99)) * (shape % 2 ? 1e8 : 1.5);
        }
        WRITE(self, "%zu %zu\n", jobs, machines);
        for (size_t i = 0; i < self->count; i++) {
            if (pairs) {
                WRITE(self, "%zu %.1f%c", i % machines, self->cells[i],
                      (i + 1) % machines ? ' ' : '\n');
            } else {
                WRITE(self, "%.1f%c", self->cells[i % jobs * machines + i / jobs],
                      (i + 1) % jobs ? ' ' : '\n');
            }
        }
        check(self, NULL, jobs, makespan);
    }
}

TEST(a_schedule_starts_each_step_as_early_as_it_can) {
    const char text[] = "3 2\n3 1 4\n2 5 1\n";
    const int32_t order[] = {1, 0, 2};
    const double expected_starts[] = {1, 6, 0, 1, 4, 8};
    const double expected_ends[] = {4, 8, 1, 6, 8, 9};
    double starts[6];
    double ends[6];
    hmmeda_problem *problem = NULL;
    assert_ok(hmmeda_problem_parse(text, strlen(text), "shop", NULL, 0, &problem, &test_error));
    assert_ok(hmmeda_problem_schedule(problem, order, 3, starts, ends, &test_error));
    assert_memory_equal(starts, expected_starts, sizeof starts);
    assert_memory_equal(ends, expected_ends, sizeof ends);
    hmmeda_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_ordering_matches_its_definition),
        cmocka_unit_test(assignment_matches_its_definition_with_any_symmetry),
        cmocka_unit_test(asymmetric_tours_stay_exact_past_32_bits),
        cmocka_unit_test(every_layout_gives_the_same_matrix),
        cmocka_unit_test(every_metric_matches_its_definition),
        cmocka_unit_test(makespan_matches_its_definition_in_both_layouts),
        cmocka_unit_test(a_schedule_starts_each_step_as_early_as_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
