/* Solution files. Any instance takes any of the layouts, and writes its format's own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "problems/instance.h"
#include "space/space.h"

/* The numbers from here up to a line of text, or a tour's closing -1. */
typedef struct number_run {
    size_t count;
    double first;
    double last;
} number_run;

static number_run measure_run(scanner *input) {
    number_run run = {0};
    for (double value = 0; scanner_try_number(input, &value);) {
        bool may_be_cost = run.count == 1 && scanner_at_number(input);
        if (value == -1 && !may_be_cost) {
            break;
        }
        run.first = run.count++ == 0 ? value : run.first;
        run.last = value;
    }
    return run;
}

/* A list that holds a 0 and not n can only count from 0. */
static int first_number(scanner input, size_t n) {
    bool has_zero = false;
    double value = 0;
    for (size_t i = 0; i < n && scanner_try_number(&input, &value); i++) {
        if (value == (double)n) {
            return 1;
        }
        has_zero |= value == 0;
    }
    return has_zero ? 0 : 1;
}

static hmmeda_status read_items(scanner *input, size_t n, bool *listed, int32_t *symbols) {
    int first = first_number(*input, n);
    for (size_t i = 0; i < n; i++) {
        double value = 0;
        hmmeda_status status = scanner_numbers(input, "the solution", &value, 1);
        if (status != HMMEDA_OK) {
            return status;
        }
        char text[HMMEDA_NUMBER_SIZE];
        if (value < first || value - first >= (double)n || value != trunc(value)) {
            return SCAN_FAIL(input, "there is no item %s: they run from 1 to %zu",
                             hmmeda_format_number(value, text), n);
        }
        symbols[i] = (int32_t)value - first;
        if (listed[symbols[i]]) {
            return SCAN_FAIL(input, "item %.0f is listed twice", value);
        }
        listed[symbols[i]] = true;
    }
    return HMMEDA_OK;
}

/* Leaves `input` at the first item. */
static hmmeda_status find_items(scanner *input, const hmmeda_space *space, double *stated_value) {
    size_t n = (size_t)space->max_length;
    scanner_skip_prose(input);
    scanner after = *input;
    number_run run = measure_run(&after);
    bool closed =
        (space->flags & HMMEDA_CYCLIC) != 0 && run.count == n + 1 && run.first == run.last;
    size_t header_count = closed ? 0 : run.count - n;
    if (run.count < n || header_count > 2 || (header_count > 0 && run.first != (double)n)) {
        return SCAN_FAIL(&after,
                         "the solution ends after %zu numbers, but the instance has %zu items",
                         run.count, n);
    }
    if (scanner_skip_prose(&after) && scanner_count_all(&after) > 2) {
        return SCAN_FAIL(&after, "more numbers follow the end of the solution");
    }
    double header[2] = {0, NAN};
    for (size_t i = 0; i < header_count; i++) {
        scanner_try_number(input, &header[i]);
    }
    *stated_value = header[1];
    return HMMEDA_OK;
}

static hmmeda_status require_instance(const hmmeda_problem *problem, hmmeda_error *error) {
    if (problem->format != NULL) {
        return HMMEDA_OK;
    }
    return FAIL(error, HMMEDA_ERROR_ARGUMENT, "a %s problem has no solution files", problem->kind);
}

hmmeda_status hmmeda_problem_parse_solution(const hmmeda_problem *problem, const char *text,
                                            size_t size, const char *source, int32_t *symbols,
                                            double *stated_value, hmmeda_error *error) {
    scanner input;
    double stated = NAN;
    hmmeda_status status = require_instance(problem, error);
    if (status == HMMEDA_OK) {
        status = scanner_open(text, size, source, error, &input);
    }
    if (status == HMMEDA_OK) {
        status = find_items(&input, problem->space, &stated);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    size_t n = (size_t)problem->space->max_length;
    bool *listed = calloc(n, sizeof *listed);
    if (listed == NULL) {
        return fail_memory(error);
    }
    status = read_items(&input, n, listed, symbols);
    free(listed);
    if (status == HMMEDA_OK && stated_value != NULL) {
        *stated_value = stated;
    }
    return status;
}

hmmeda_status hmmeda_problem_format_solution(const hmmeda_problem *problem, const int32_t *symbols,
                                             size_t length, char **text, hmmeda_error *error) {
    double value = 0;
    hmmeda_status status = require_instance(problem, error);
    if (status == HMMEDA_OK) {
        status = hmmeda_problem_score(problem, symbols, length, &value, error);
    }
    if (status != HMMEDA_OK) {
        return status;
    }
    enum { HEADER_ROOM = 256, ITEM_ROOM = 8 };
    char *start = malloc(HEADER_ROOM + strlen(problem->name) + ITEM_ROOM * length);
    if (start == NULL) {
        return fail_memory(error);
    }
    char number[HMMEDA_NUMBER_SIZE];
    hmmeda_format_number(value, number);
    bool tour = problem->format->solutions == SOLUTION_TOUR;
    char *at = start;
    if (tour) {
        at += sprintf(at,
                      "NAME : %s.tour\nCOMMENT : Length %s\nTYPE : TOUR\nDIMENSION : %zu\n"
                      "TOUR_SECTION\n",
                      problem->name, number, length);
    } else if (problem->format->solutions == SOLUTION_COSTED) {
        at += sprintf(at, "%zu %s\n", length, number);
    }
    for (size_t i = 0; i < length; i++) {
        at += sprintf(at, "%d%c", symbols[i] + 1, tour || i + 1 == length ? '\n' : ' ');
    }
    sprintf(at, "%s", tour ? "-1\nEOF\n" : "");
    *text = start;
    return HMMEDA_OK;
}
