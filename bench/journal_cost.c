/* Usage: journal_cost ALGORITHM ITEMS JOURNAL. Prints the seconds that a million evaluations take
 * without a journal, while writing one, and when resumed from it. */
#include <stdio.h>
#include <stdlib.h>

#include "hmmeda.h"
#include "support/clock.h"

static hmmeda_error error;

static void check(hmmeda_status status) {
    if (status != HMMEDA_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* The length of a path through points on a ring, whose numbers are scrambled. */
static double path_length(const int32_t *symbols, size_t length, void *calls) {
    int32_t sum = 0;
    for (size_t i = 1; i < length; i++) {
        sum += abs((symbols[i] * 389 & 1023) - (symbols[i - 1] * 389 & 1023));
    }
    ++*(size_t *)calls;
    return sum;
}

static size_t time_search(const hmmeda_space *space, const hmmeda_options *options) {
    size_t calls = 0;
    hmmeda_result *result = NULL;
    double start = clock_seconds();
    check(hmmeda_minimize(space, options, path_length, &calls, &result, &error));
    printf("%f\n", clock_seconds() - start);
    hmmeda_result_free(result);
    return calls;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    hmmeda_space *space = NULL;
    hmmeda_options *options = NULL;
    check(hmmeda_space_permutation(strtoul(argv[2], NULL, 10), NULL, 0, &space, &error));
    check(hmmeda_options_create(&options, &error));
    const char *const settings[][2] = {{"algorithm", argv[1]},
                                       {"evaluations", "1e6"},
                                       {"seed", "1"},
                                       {"threads", "1"},
                                       {"objective-id", "path"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        check(hmmeda_options_set(options, settings[i][0], settings[i][1], &error));
    }
    time_search(space, options);
    check(hmmeda_options_set(options, "journal", argv[3], &error));
    time_search(space, options);
    size_t repeated = time_search(space, options);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    return repeated == 0 ? 0 : 1;
}
