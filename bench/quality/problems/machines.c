/* Tasks on unrelated machines: each task runs on one of the 2 to 8 machines that can take it, for a
 * time that depends on both. The value is the time at which the last machine finishes. */
#include <stdlib.h>

#include "makers.h"

enum { MACHINES = 12, MAX_OPTIONS = 8 };

typedef struct task {
    int32_t machines[MACHINES]; /* those that can take it come first */
    int32_t times[MAX_OPTIONS];
} task;

static double makespan(const int32_t *symbols, size_t length, void *user) {
    const task *tasks = user;
    int32_t loads[MACHINES] = {0};
    int32_t longest = 0;
    for (size_t i = 0; i < length; i++) {
        int32_t load = loads[tasks[i].machines[symbols[i]]] += tasks[i].times[symbols[i]];
        longest = load > longest ? load : longest;
    }
    return longest;
}

void make_machines(benchmark *self, recipe *from) {
    task *tasks = allocate(from->size * sizeof *tasks);
    int32_t *counts = allocate(from->size * sizeof *counts);
    for (int i = 0; i < from->size; i++) {
        counts[i] = 2 + draw_below(from, MAX_OPTIONS - 1);
        draw_order(from, tasks[i].machines, MACHINES);
        for (int option = 0; option < counts[i]; option++) {
            tasks[i].times[option] = 10 + draw_below(from, 91);
        }
    }
    hmmeda_error error;
    hmmeda_space *space;
    require(hmmeda_space_choices(from->size, counts, &space, &error), &error);
    self->space = space;
    self->objective = makespan;
    self->user = tasks;
    free(counts);
}
