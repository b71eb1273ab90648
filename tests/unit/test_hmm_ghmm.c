#include "../../bench/hmm_peers.h"
#include "hmm_oracle.h"
#include "testing.h"

TEST(training_agrees_with_ghmm_on_large_models) {
#ifdef HAVE_GHMM
    enum { COUNT = 50, ITERATIONS = 5 };
    const int shapes[][3] = {{25, 24, 24}, {10, 57, 8}, {64, 100, 60}, {4, 4, 1000}};
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        int states = shapes[index][0];
        int symbols = shapes[index][1];
        hmmeda_sequences data =
            random_sequences(&memory, COUNT, symbols, 2, shapes[index][2], &random);
        hmmeda_hmm *ours = random_hmm((size_t)states, (size_t)symbols, index);
        hmmeda_hmm *theirs = copy_hmm(ours);
        hmmeda_fit_settings settings = {.iterations = ITERATIONS, .threads = 1};
        assert_ok(hmmeda_hmm_fit(ours, &data, &settings, NULL, &test_error));
        assert_int_equal(ghmm_fit(states, symbols, theirs->initial, theirs->transitions,
                                  theirs->emissions, COUNT, data.symbols, data.lengths,
                                  data.weights, ITERATIONS),
                         0);
        assert_near(hmm_distance(ours, theirs), 0, 3e-6);
        hmmeda_hmm_free(ours);
        hmmeda_hmm_free(theirs);
    }
    arena_release(&memory);
#else
    print_message("GHMM is missing: install libghmm-dev and libatlas3-base\n");
    skip();
#endif
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(training_agrees_with_ghmm_on_large_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
