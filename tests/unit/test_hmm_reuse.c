#include "allocation/failing.h"
#include "hmm/train.h"
#include "hmm_oracle.h"
#include "testing.h"

TEST(a_trainer_outlives_failures_and_once_warm_allocates_nothing) {
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    hmmeda_sequences data = random_sequences(&memory, 100, 12, 1, 30, &random);
    hmmeda_fit_settings settings = {.iterations = 2};
    hmmeda_hmm *model = random_hmm(10, 12, 1);
    hmmeda_hmm *expected = copy_hmm(model);
    assert_ok(hmmeda_hmm_fit(expected, &data, &settings, NULL, &test_error));

    hmm_trainer *trainer = hmm_trainer_create(NULL);
    int failures = -1;
    for (hmmeda_status status = HMMEDA_ERROR_MEMORY; status != HMMEDA_OK; failures++) {
        assert_int_equal(status, HMMEDA_ERROR_MEMORY);
        fail_allocation(2);
        status = hmm_trainer_fit(trainer, model, &data, &settings, NULL, NULL);
    }
    fail_allocation(0);
    assert_true(failures > 1);
    assert_near(hmm_distance(model, expected), 0, 0);

    for (; data.count > 0; data.count /= 2) {
        assert_ok(hmm_trainer_fit(trainer, model, &data, &settings, NULL, &test_error));
    }
    assert_int_equal(allocations_tried(), 0);
    hmm_trainer_free(trainer);
    hmmeda_hmm_free(expected);
    hmmeda_hmm_free(model);
    arena_release(&memory);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trainer_outlives_failures_and_once_warm_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
