/* Any text is refused with a message, or gives a problem whose solution files read back. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hmmeda.h"

static void use(hmmeda_problem *problem) {
    hmmeda_problem_info info;
    hmmeda_space_info space;
    hmmeda_problem_describe(problem, &info);
    hmmeda_space_describe(info.space, &space);
    size_t n = space.max_length;
    int32_t *order = calloc(2 * n, sizeof *order);
    for (size_t i = 0; i < n; i++) {
        order[i] = (int32_t)(n - 1 - i);
    }
    assert(isfinite(hmmeda_problem_objective(order, n, problem)));
    char *text = NULL;
    hmmeda_status status = hmmeda_problem_format_solution(problem, order, n, &text, NULL);
    assert(status == HMMEDA_OK);
    status = hmmeda_problem_parse_solution(problem, text, strlen(text), "s", order + n, NULL, NULL);
    assert(status == HMMEDA_OK && memcmp(order, order + n, n * sizeof *order) == 0);
    free(text);
    free(order);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const kinds[] = {NULL, "tsp", "qap", "flowshop", "lop"};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        hmmeda_problem *problem = NULL;
        hmmeda_error error = {""};
        size_t instance = i == 0 ? 1 : 1 + size % 4 / 3;
        if (hmmeda_problem_parse((const char *)data, size, "input", kinds[i], instance, &problem,
                                 &error) == HMMEDA_OK) {
            use(problem);
        } else {
            assert(strncmp(error.message, "input", 5) == 0);
        }
        hmmeda_problem_free(problem);
    }
    return 0;
}
