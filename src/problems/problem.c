#include "problems/problem.h"

#include <stdlib.h>

void hmmeda_problem_free(hmmeda_problem *problem) {
    if (problem == NULL) {
        return;
    }
    if (problem->release != NULL) {
        problem->release(problem->data);
    }
    hmmeda_space_free(problem->space);
    arena_release(&problem->memory);
    free(problem);
}

void hmmeda_problem_describe(const hmmeda_problem *problem, hmmeda_problem_info *info) {
    *info = (hmmeda_problem_info){
        .kind = problem->kind,
        .name = problem->name,
        .identity = problem->identity,
        .space = problem->space,
        .maximize = problem->maximize,
        .default_evaluations = problem->default_evaluations,
        .instances = problem->instances > 0 ? problem->instances : 1,
        .machines = problem->machines,
        .coordinates = problem->coordinates,
    };
}

double hmmeda_problem_objective(const int32_t *symbols, size_t length, void *problem) {
    const hmmeda_problem *self = problem;
    return self->objective(symbols, length, self->data);
}

hmmeda_status hmmeda_problem_score(const hmmeda_problem *problem, const int32_t *symbols,
                                   size_t length, double *value, hmmeda_error *error) {
    hmmeda_status status = hmmeda_space_check(problem->space, symbols, length, error);
    if (status == HMMEDA_OK) {
        *value = problem->objective(symbols, length, problem->data);
    }
    return status;
}
