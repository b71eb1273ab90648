/* Resumes from any bytes. A line that ends in a tab and `!` gets a valid check, so that the fuzzer
 * reaches what lies behind the checks. A refused journal must be left as it was, and an accepted
 * one must open again after the search has added to it. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "search/journal/record.h"

static size_t write_sealed(int file, const uint8_t *data, size_t size) {
    char *text = malloc(5 * size + 1);
    char *line = text;
    char *end = text;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' && end - line >= 2 && memcmp(end - 2, "\t!", 2) == 0) {
            end = line_seal(line, end - 2);
        } else {
            *end++ = (char)data[i];
        }
        line = data[i] == '\n' ? end : line;
    }
    ssize_t written = write(file, text, (size_t)(end - text));
    free(text);
    return (size_t)written;
}

static void take_a_step(hmmeda_optimizer *search) {
    hmmeda_batch batch;
    hmmeda_optimizer_next(search, &batch, NULL);
    for (size_t i = 0; i < batch.count && i < 8; i++) {
        double value = batch.lengths[i];
        assert(hmmeda_optimizer_tell(search, &batch.ids[i], &value, 1, NULL) == HMMEDA_OK);
    }
    hmmeda_optimizer_ask(search, 2, &batch, NULL);
    hmmeda_result result;
    hmmeda_optimizer_result(search, &result, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("journal", 0);
    size_t written = write_sealed(file, data, size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    /* The search of tests/unit/journal-v1.tsv. */
    hmmeda_space *space = NULL;
    hmmeda_space_sequence(4, 1, 3, 0, &space, NULL);
    hmmeda_space_set_names(space, (const char *[]){"plain", "=1, \"#\\", "größe", "-x"}, 4, NULL);
    hmmeda_options *options = NULL;
    hmmeda_options_create(&options, NULL);
    hmmeda_options_set(options, "journal", path, NULL);
    hmmeda_options_set(options, "objective-id", "fixture", NULL);
    hmmeda_options_set(options, "algorithm", "random", NULL);
    hmmeda_options_set(options, "noisy", size % 4 == 0 ? "true" : "false", NULL);

    hmmeda_optimizer *search = NULL;
    if (hmmeda_optimizer_create(space, options, &search, NULL) == HMMEDA_OK) {
        take_a_step(search);
        hmmeda_optimizer_free(search);
        assert(hmmeda_optimizer_create(space, options, &search, NULL) == HMMEDA_OK);
        hmmeda_optimizer_free(search);
    } else {
        assert((size_t)lseek(file, 0, SEEK_END) == written);
    }
    hmmeda_options_free(options);
    hmmeda_space_free(space);
    close(file);
    return 0;
}
