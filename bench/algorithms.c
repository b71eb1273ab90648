/* Prints the microseconds that an evaluation takes with an objective that costs next to nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hmmeda.h"

static double scattered_sum(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    uint32_t sum = 0;
    for (uint32_t position = 0; position < length; position++) {
        sum += ((uint32_t)symbols[position] + 1) * (2 * position + 1) * 0x9e3779b1U >> 22;
    }
    return sum;
}

/* A constrained space has about one rule for each position. */
static hmmeda_status declare(const char *kind, int32_t size, bool constrained, hmmeda_space **space,
                             hmmeda_error *error) {
    enum { ALPHABET = 20 };
    size_t length = (size_t)size;
    bool permutation = strcmp(kind, "permutation") == 0;
    bool subset = strcmp(kind, "subset") == 0;
    hmmeda_status status =
        permutation ? hmmeda_space_permutation(length, NULL, 0, space, error)
        : subset    ? hmmeda_space_subset(length, length / 5, length / 5, space, error)
        : strcmp(kind, "bits") == 0
            ? hmmeda_space_bits(length, space, error)
            : hmmeda_space_sequence(ALPHABET, length / 2, length, 0, space, error);
    for (int32_t rule = 1; constrained && rule < size && status == HMMEDA_OK; rule++) {
        status = permutation ? hmmeda_space_before(*space, rule / 2, rule, error)
                 : subset    ? hmmeda_space_exclude(*space, rule - 1, rule, error)
                             : hmmeda_space_forbid(*space, rule % ALPHABET, rule % 4, error);
    }
    return status;
}

int main(int count, char **words) {
    if (count != 6) {
        fputs("usage: bench_algorithms ALGORITHM KIND SIZE free|constrained SECONDS\n", stderr);
        return 2;
    }
    const char *settings[] = {"algorithm", words[1],  "seconds", words[5],        "seed",
                              "1",         "threads", "1",       "count-repeats", "true"};
    hmmeda_error error;
    hmmeda_space *space = NULL;
    hmmeda_options *options = NULL;
    hmmeda_result *result = NULL;
    hmmeda_status status = declare(words[2], (int32_t)strtol(words[3], NULL, 10),
                                   strcmp(words[4], "constrained") == 0, &space, &error);
    status = status != HMMEDA_OK ? status : hmmeda_options_create(&options, &error);
    for (size_t at = 0; status == HMMEDA_OK && at < sizeof settings / sizeof *settings; at += 2) {
        status = hmmeda_options_set(options, settings[at], settings[at + 1], &error);
    }
    if (status == HMMEDA_OK) {
        status = hmmeda_minimize(space, options, scattered_sum, NULL, &result, &error);
    }
    if (status == HMMEDA_OK) {
        printf("%.2f\n", 1e6 * result->seconds / (double)result->evaluations);
    } else if (status != HMMEDA_ERROR_UNSUPPORTED) {
        fprintf(stderr, "%s\n", error.message);
    }
    hmmeda_result_free(result);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    return status != HMMEDA_OK && status != HMMEDA_ERROR_UNSUPPORTED;
}
