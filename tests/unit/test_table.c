/* The table reader's numbers and allocations. tests/cli/test_tables.py has the forms of files. */
#include "testing.h"

#ifdef HAVE_COMMAND
#include <string.h>

#include "allocation/failing.h"
#include "support/random.h"
#include "table/table.h"

static bool is_number(const char *text, char mark, double *value) {
    return cell_number((cell){text, strlen(text)}, mark, value);
}

TEST(numbers_read_as_strtod_reads_them) {
    rng random = rng_seeded(1, 0);
    for (int trial = 0; trial < 50000; trial++) {
        int digits = 1 + rng_below(&random, 25);
        double scale =
            pow(10, rng_below(&random, 10) ? rng_below(&random, 9) - 4 : trial % 600 - 300);
        char text[64];
        snprintf(text, sizeof text, "%.*g", digits, rng_normal(&random) * scale);
        double expected = strtod(text, NULL);
        double value = 0;
        assert_true(is_number(text, '.', &value));
        assert_near(value, expected, digits <= 15 ? 0 : fabs(expected) * 0x1p-51);
    }
}

TEST(what_is_nearly_a_number_is_not_one) {
    static const char *const texts[] = {"",      "-",   ".",     "-.",      "1.2.3", "1,23",
                                        "0,123", "1 2", "1e",    "e5",      "--1",   "1-2",
                                        "0x10",  "inf", "1e999", "1234,567"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double value = 0;
        assert_false(is_number(texts[i], '.', &value));
    }
}

static hmmeda_status parse(const char *text, const char *labels) {
    data_table table = {.file = {.name = "table", .bytes = strdup(text), .size = strlen(text)}};
    if (labels != NULL) {
        table.labels_file =
            (text_file){.name = "labels", .bytes = strdup(labels), .size = strlen(labels)};
    }
    table_request request = {.ignored = (const char *const[]){"b,4", NULL}};
    hmmeda_status status = HMMEDA_ERROR_MEMORY;
    if (table.file.bytes != NULL && (labels == NULL || table.labels_file.bytes != NULL)) {
        status = table_parse(&table, &request, &test_error);
    }
    table_free(&table);
    return status;
}

TEST(each_failed_allocation_is_an_error_and_leaks_nothing) {
    static const char text[] = "Title\na;b;a;c;note;y\n1,5;2;3;4;\"x;\";yes\n2;3;;5;z;no\n"
                               "3;4;5;6;z;Yes\n4;5;6;7;z;no\n";
    static const char *const labels[] = {NULL, "y\n1\n\"b\"\n1\nb\n"};
    json_set_alloc_funcs(malloc, free);
    for (size_t i = 0; i < 2; i++) {
        fail_allocation(0);
        assert_ok(parse(text, labels[i]));
        size_t allocations = allocations_tried();
        assert_true(allocations > 50);
        for (size_t number = 1; number <= allocations; number++) {
            fail_allocation(number);
            assert_int_equal(parse(text, labels[i]), HMMEDA_ERROR_MEMORY);
            assert_int_equal(allocations_alive(), 0);
        }
    }
    fail_allocation(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_strtod_reads_them),
        cmocka_unit_test(what_is_nearly_a_number_is_not_one),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
TEST(the_command_is_not_built) {
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_command_is_not_built)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
