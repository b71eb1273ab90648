/* cmocka, and what every unit test shares. */
#ifndef HMMEDA_TESTS_TESTING_H
#define HMMEDA_TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hmmeda.h"
#include "support/random.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Receives the message of any call in a test: assert_ok(call(..., &test_error)). */
extern hmmeda_error test_error;

#define assert_ok(call) check_status((call), HMMEDA_OK, "", __FILE__, __LINE__)
/* The call fails with this status and a message that holds `text`. */
#define assert_fails(call, status, text) check_status((call), (status), (text), __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), __FILE__, __LINE__)

void check_status(hmmeda_status actual, hmmeda_status expected, const char *text, const char *file,
                  int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);

double rng_normal(rng *random);

/* The path of a public data file, valid until the next call. Skips the test if it is missing. */
const char *data_path(const char *name);

#endif
