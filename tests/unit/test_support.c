#include "testing.h"

#include <string.h>

#include "support/memory.h"
#include "support/number.h"
#include "support/random.h"

TEST(numbers_read_back_exactly) {
    rng random = rng_seeded(1, 0);
    char text[HMMEDA_NUMBER_SIZE];
    for (int round = 0; round < 5000; round++) {
        double value = ldexp(rng_normal(&random), rng_below(&random, 2000) - 1000);
        double parsed = 0;
        assert_true(number_parse(hmmeda_format_number(value, text), &parsed));
        assert_true(parsed == value);
    }
    assert_string_equal(hmmeda_format_number(0.1, text), "0.1");
    assert_string_equal(hmmeda_format_number(0x1p53, text), "9007199254740992");
}

TEST(shuffles_are_uniform) {
    enum { ROUNDS = 60000 };
    rng random = rng_seeded(2, 0);
    int counts[3][3] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        int32_t values[] = {0, 1, 2};
        rng_shuffle(&random, values, 3);
        counts[values[0]][values[1]]++;
    }
    for (int first = 0; first < 3; first++) {
        assert_near(counts[first][(first + 1) % 3], ROUNDS / 6.0, 400);
        assert_near(counts[first][(first + 2) % 3], ROUNDS / 6.0, 400);
    }
}

TEST(an_arena_aligns_and_notices_overflow) {
    arena memory = {0};
    assert_int_equal((uintptr_t)ARENA_ARRAY(&memory, 3, char) % 64, 0);
    assert_false(memory.failed);
    assert_null(ARENA_ARRAY(&memory, SIZE_MAX / 2, double));
    assert_true(memory.failed);
    arena_release(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(shuffles_are_uniform),
        cmocka_unit_test(an_arena_aligns_and_notices_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
