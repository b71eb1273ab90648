/* Orders twelve jobs on one machine so that as little as possible is late.
 *
 *     cc minimize.c $(pkg-config --cflags --libs hmmeda) */
#include <stdio.h>

#include <hmmeda.h>

typedef struct job {
    int hours;
    int due;
    int fine; /* for each hour late */
} job;

static double total_fines(const int32_t *order, size_t length, void *user) {
    const job *jobs = user;
    int now = 0;
    int fines = 0;
    for (size_t i = 0; i < length; i++) {
        const job *next = &jobs[order[i]];
        now += next->hours;
        fines += now > next->due ? (now - next->due) * next->fine : 0;
    }
    return fines;
}

int main(void) {
    job jobs[] = {{7, 30, 3}, {3, 12, 1}, {9, 25, 5}, {4, 40, 2}, {6, 14, 4}, {2, 9, 2},
                  {8, 51, 3}, {5, 20, 1}, {7, 33, 4}, {3, 45, 5}, {6, 18, 2}, {4, 28, 3}};
    hmmeda_error error;
    hmmeda_space *space = NULL;
    hmmeda_options *options = NULL;
    hmmeda_result *result = NULL;

    /* HMMEDA_OK is 0, so the first failure ends the chain. */
    bool failed = hmmeda_space_permutation(sizeof jobs / sizeof *jobs, NULL, 0, &space, &error) ||
                  hmmeda_space_before(space, 7, 2, &error) || /* job 2 needs job 7 done */
                  hmmeda_options_create(&options, &error) ||
                  hmmeda_options_set(options, "evaluations", "5000", &error) ||
                  hmmeda_options_set(options, "seed", "1", &error) ||
                  hmmeda_minimize(space, options, total_fines, jobs, &result, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        printf("fines: %g\norder:", result->value);
        for (size_t i = 0; i < result->length; i++) {
            printf(" %d", result->solution[i]);
        }
        printf("\n");
    }
    hmmeda_result_free(result);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    return failed;
}
