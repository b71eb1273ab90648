/* Lines of NAME=VALUE, then a short search with whatever was accepted. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "hmmeda.h"

/* Valid values that would only make the search long, or write a file. */
static bool is_costly(const char *name, const char *value) {
    return strcmp(name, "journal") == 0 || strcmp(name, "seconds") == 0 ||
           (strtod(value, NULL) > 64 && strcmp(name, "seed") != 0 && strcmp(name, "target") != 0);
}

static void set_line(hmmeda_options *checked, hmmeda_options *used, char *line) {
    const char *name = strsep(&line, "=");
    hmmeda_error error = {""};
    if (hmmeda_options_set(checked, name, line, &error) != HMMEDA_OK) {
        assert(error.message[0] != '\0');
        return;
    }
    assert(line != NULL && strcmp(hmmeda_options_get(checked, name), line) == 0);
    if (!is_costly(name, line)) {
        hmmeda_options_set(used, name, line, NULL);
    }
}

static double first_symbol(const int32_t *symbols, size_t length, void *space) {
    assert(hmmeda_space_check(space, symbols, length, NULL) == HMMEDA_OK);
    return symbols[0];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    hmmeda_options *checked = NULL;
    hmmeda_options *used = NULL;
    hmmeda_options_create(&checked, NULL);
    hmmeda_options_create(&used, NULL);
    hmmeda_options_set(used, "evaluations", "40", NULL);
    hmmeda_options_set(used, "seed", "1", NULL);
    for (char *rest = text; rest != NULL;) {
        set_line(checked, used, strsep(&rest, "\n"));
    }
    hmmeda_space *space = NULL;
    if (size % 2 == 0) {
        hmmeda_space_permutation(7, NULL, 0, &space, NULL);
    } else {
        hmmeda_space_subset(14, 4, 4, &space, NULL);
    }
    hmmeda_result *result = NULL;
    hmmeda_minimize(space, used, first_symbol, space, &result, NULL);
    hmmeda_result_free(result);
    hmmeda_space_free(space);
    hmmeda_options_free(used);
    hmmeda_options_free(checked);
    free(text);
    return 0;
}
