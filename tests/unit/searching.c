#include "searching.h"

#include <stdio.h>
#include <string.h>

hmmeda_options *options_from(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hmmeda_options *options = NULL;
    assert_ok(hmmeda_options_create(&options, &test_error));
    char *rest = NULL;
    for (char *word = strtok_r(text, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&word, "=");
        assert_ok(hmmeda_options_set(options, name, word != NULL ? word : "true", &test_error));
    }
    return options;
}

hmmeda_optimizer *optimizer_from(const hmmeda_space *space, hmmeda_options *options) {
    hmmeda_optimizer *search = NULL;
    assert_ok(hmmeda_optimizer_create(space, options, &search, &test_error));
    hmmeda_options_free(options);
    return search;
}

hmmeda_space *plain_permutations(size_t items) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_permutation(items, NULL, 0, &space, &test_error));
    return space;
}

double weighted_sum(const int32_t *symbols, size_t length, void *calls) {
    double sum = 0;
    for (size_t i = 0; i < length; i++) {
        sum += symbols[i] * sqrt((double)i + 2);
    }
    if (calls != NULL) {
        ++*(size_t *)calls;
    }
    return sum;
}

void tell_range(hmmeda_optimizer *search, const hmmeda_batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        double value =
            weighted_sum(batch->symbols + i * batch->stride, (size_t)batch->lengths[i], NULL);
        assert_ok(hmmeda_optimizer_tell(search, &batch->ids[i], &value, 1, &test_error));
    }
}

hmmeda_result run_to_end(hmmeda_optimizer *search, hmmeda_objective objective, void *user) {
    hmmeda_driver driver = {.objective = objective, .user = user};
    hmmeda_result result;
    assert_ok(hmmeda_optimizer_run(search, &driver, &test_error));
    assert_ok(hmmeda_optimizer_result(search, &result, &test_error));
    return result;
}

void assert_same_result(const hmmeda_result *first, const hmmeda_result *second) {
    assert_near(first->value, second->value, 0);
    assert_int_equal(first->stop, second->stop);
    assert_int_equal(first->evaluations, second->evaluations);
    assert_int_equal(first->failures, second->failures);
    assert_int_equal(first->repeats, second->repeats);
    assert_int_equal(first->best_at, second->best_at);
    assert_int_equal(first->history_length, second->history_length);
    assert_int_equal(first->length, second->length);
    assert_memory_equal(first->solution, second->solution, first->length * sizeof(int32_t));
}
