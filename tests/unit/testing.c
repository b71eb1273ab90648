#include "testing.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

hmmeda_error test_error;

/* HMMEDA_ONLY names the tests to run, with * and ?. */
__attribute__((constructor)) static void choose_tests(void) {
    cmocka_set_test_filter(getenv("HMMEDA_ONLY"));
}

void check_status(hmmeda_status actual, hmmeda_status expected, const char *text, const char *file,
                  int line) {
    if (actual != expected || strstr(test_error.message, text) == NULL) {
        print_error("status %d, \"%s\"; expected %d, \"%s\"\n", actual, test_error.message,
                    expected, text);
        _fail(file, line);
    }
    test_error.message[0] = '\0';
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (actual != expected && !(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

double rng_normal(rng *random) {
    double radius = sqrt(-2.0 * log(1.0 - rng_unit(random)));
    return radius * cos(2.0 * M_PI * rng_unit(random));
}

const char *data_path(const char *name) {
    static char path[PATH_MAX];
    const char *folder = getenv("HMMEDA_DATA");
    snprintf(path, sizeof path, "%s/%s", folder != NULL ? folder : "../shared/data", name);
    if (access(path, R_OK) != 0) {
        print_message("%s is missing: set HMMEDA_DATA\n", path);
        skip();
    }
    return path;
}
