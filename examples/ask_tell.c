/* Keeps the loop in the program's own hands, and finds a hidden word from scores alone.
 *
 *     cc ask_tell.c $(pkg-config --cflags --libs hmmeda) */
#include <stdio.h>
#include <stdlib.h>

#include <hmmeda.h>

static hmmeda_error error;

static void check(hmmeda_status status) {
    if (status != HMMEDA_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* A point for each right letter, less a tenth for each letter used. */
static double score(const int32_t *letters, size_t length) {
    static const char hidden[] = "markovian";
    int right = 0;
    for (size_t i = 0; i < length && hidden[i]; i++) {
        right += 'a' + letters[i] == hidden[i];
    }
    return right - 0.1 * (double)length;
}

int main(void) {
    hmmeda_space *space;
    hmmeda_options *options;
    hmmeda_optimizer *optimizer;
    check(hmmeda_space_sequence(26, 1, 20, 0, &space, &error));
    check(hmmeda_options_create(&options, &error));
    check(hmmeda_options_set(options, "maximize", "true", &error));
    check(hmmeda_options_set_number(options, "evaluations", 20000, &error));
    check(hmmeda_options_set_number(options, "seed", 1, &error));
    check(hmmeda_optimizer_create(space, options, &optimizer, &error));

    while (!hmmeda_optimizer_done(optimizer)) {
        hmmeda_batch batch;
        check(hmmeda_optimizer_ask(optimizer, 0, &batch, &error));
        for (size_t i = 0; i < batch.count; i++) {
            double value = score(batch.symbols + i * batch.stride, batch.lengths[i]);
            check(hmmeda_optimizer_tell(optimizer, &batch.ids[i], &value, 1, &error));
        }
    }

    hmmeda_result result;
    check(hmmeda_optimizer_result(optimizer, &result, &error));
    for (size_t i = 0; i < result.length; i++) {
        putchar('a' + result.solution[i]);
    }
    putchar('\n');
    hmmeda_optimizer_free(optimizer);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    return EXIT_SUCCESS;
}
