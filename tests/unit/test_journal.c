#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "searching.h"
#include "support/random.h"

#define WITH_FILE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
#define JOURNALED(words) options_from("objective-id=sum journal=%s %s", path, (words))

enum { ITEMS = 9, ROOM = 1 << 18 };

static char path[64];
static hmmeda_space *space;
static char saved[ROOM];

static int set_up(void **state) {
    (void)state;
    space = plain_permutations(ITEMS);
    strcpy(path, "/tmp/hmmeda-journal-XXXXXX");
    return close(mkstemp(path));
}

static int tear_down(void **state) {
    (void)state;
    hmmeda_space_free(space);
    return unlink(path);
}

static size_t load(const char *source, char *text) {
    FILE *file = fopen(source, "r");
    assert_non_null(file);
    size_t size = fread(text, 1, ROOM - 1, file);
    text[size] = '\0';
    fclose(file);
    return size;
}

static void store(const char *text, size_t size) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fwrite(text, 1, size, file);
    fclose(file);
}

/* Runs to the end, and returns how often the objective was called. */
static size_t run(const char *words, hmmeda_result *result) {
    hmmeda_optimizer *search = optimizer_from(space, JOURNALED(words));
    size_t calls = 0;
    *result = run_to_end(search, weighted_sum, &calls);
    hmmeda_optimizer_free(search);
    return calls;
}

static void assert_refused(hmmeda_options *options, const char *text) {
    static char before[ROOM];
    static char after[ROOM];
    size_t size = load(path, before);
    hmmeda_optimizer *search = NULL;
    assert_fails(hmmeda_optimizer_create(space, options, &search, &test_error),
                 HMMEDA_ERROR_JOURNAL, text);
    assert_int_equal(load(path, after), size);
    assert_memory_equal(before, after, size);
    hmmeda_options_free(options);
}

static size_t count_text(const char *text, const char *wanted) {
    size_t count = 0;
    for (; (text = strstr(text, wanted)) != NULL; text++) {
        count++;
    }
    return count;
}

TEST(a_journal_cut_at_any_byte_resumes_to_the_same_result) {
    static const char *const variants[] = {"", "count-repeats", "noisy", "algorithm=random batch=5",
                                           "target=70"};
    rng random = rng_seeded(1, 0);
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        char words[80];
        snprintf(words, sizeof words, "seed=4 evaluations=300 %s", variants[i]);
        store("", 0);
        hmmeda_optimizer *whole = optimizer_from(space, JOURNALED(words));
        size_t all_calls = 0;
        hmmeda_result expected = run_to_end(whole, weighted_sum, &all_calls);
        size_t size = load(path, saved);
        assert_int_equal(unlink(path), 0);
        for (int32_t cut = 0; cut < 12; cut++) {
            store(saved, cut < 4 ? 60U * (size_t)cut : (size_t)rng_below(&random, (int32_t)size));
            hmmeda_optimizer *search = optimizer_from(space, JOURNALED(words));
            size_t calls = 0;
            hmmeda_result result = run_to_end(search, weighted_sum, &calls);
            assert_same_result(&result, &expected);
            assert_int_equal(calls + result.replayed, all_calls);
            hmmeda_optimizer_free(search);
            assert_int_equal(run(words, &result), 0);
        }
        hmmeda_optimizer_free(whole);
    }
}

TEST(budgets_change_and_the_seed_and_batch_stay) {
    hmmeda_result result;
    assert_int_equal(run("seed=11 batch=7 evaluations=100", &result), 100);
    assert_int_equal(run("evaluations=250", &result), 150);
    assert_int_equal(run("evaluations=50", &result), 0);
    assert_int_equal(run("evaluations=260 workers=30", &result), 10);
    assert_int_equal(result.seed, 11);
    assert_int_equal(result.batch, 7);
    load(path, saved);
    assert_int_equal(count_text(saved, "\nbudget\t"), 3);
    assert_int_equal(count_text(saved, "\nrestart\t"), 0);

    hmmeda_options *options = JOURNALED("");
    uint64_t seed = 0;
    assert_ok(hmmeda_options_settle_seed(options, &seed, &test_error));
    assert_int_equal(seed, 11);
    hmmeda_options_free(options);
}

TEST(a_search_limited_in_seconds_replays_too) {
    hmmeda_result first;
    hmmeda_result again;
    assert_true(run("seconds=0.005", &first) > 0);
    assert_int_equal(first.stop, HMMEDA_STOP_SECONDS);
    char words[40];
    snprintf(words, sizeof words, "evaluations=%d", (int)first.evaluations + 20);
    assert_int_equal(run(words, &again), 20);
    assert_true(again.value <= first.value);
    load(path, saved);
    assert_int_equal(count_text(saved, "\nrestart\t"), 0);
}

TEST(after_diverging_nothing_is_paid_twice_and_replay_works_again) {
    hmmeda_space_free(space);
    space = plain_permutations(5);
    hmmeda_result first;
    hmmeda_result result;
    assert_int_equal(run("algorithm=hmm-eda seed=1 evaluations=30", &first), 30);
    assert_int_equal(run("algorithm=anneal evaluations=60", &result), 30);
    assert_int_equal(run("algorithm=anneal evaluations=500", &result), 60);
    assert_int_equal(result.stop, HMMEDA_STOP_EXHAUSTED);
    assert_int_equal(result.replayed, 60);
    load(path, saved);
    assert_int_equal(count_text(saved, "\nrestart\t"), 1);
}

static hmmeda_options *laboratory(const char *words) {
    hmmeda_options *options = JOURNALED(words);
    int32_t order[ITEMS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    rng random = rng_seeded(3, 0);
    for (int i = 0; i < 20; i++) {
        rng_shuffle(&random, order, ITEMS);
        double value = weighted_sum(order, ITEMS, NULL);
        assert_ok(hmmeda_options_add_known(options, order, ITEMS, value, &test_error));
    }
    return options;
}

TEST(pending_candidates_outlive_restarts_and_changes_of_algorithm) {
    static int32_t handed[12 * ITEMS];
    static const char *const weeks[] = {"seed=1", "", "algorithm=anneal", "algorithm=anneal"};
    for (size_t week = 0; week < 4; week++) {
        hmmeda_optimizer *search =
            optimizer_from(space, week == 2 ? JOURNALED(weeks[week]) : laboratory(weeks[week]));
        hmmeda_batch batch;
        assert_ok(hmmeda_optimizer_pending(search, &batch, &test_error));
        if (week > 0) {
            assert_int_equal(batch.count, 12 + 2 * (week - 1));
            assert_memory_equal(batch.symbols + (batch.count - 12) * ITEMS, handed, sizeof handed);
            tell_range(search, &batch, batch.count - 10, batch.count);
        }
        assert_ok(hmmeda_optimizer_ask(search, 12, &batch, &test_error));
        memcpy(handed, batch.symbols, sizeof handed);
        hmmeda_optimizer_free(search);
    }
    load(path, saved);
    assert_int_equal(count_text(saved, "\nknown\t"), 20);
    assert_int_equal(count_text(saved, "\nevaluated\t"), 30);
    assert_int_equal(count_text(saved, "\nrestart\t"), 1);
}

/* Random asks and tells. Returns a fingerprint of every candidate that was handed out. */
static uint64_t wander(const char *words, uint64_t seed, bool restarts) {
    store("", 0);
    rng random = rng_seeded(seed, 1);
    uint64_t fingerprint = 0;
    hmmeda_optimizer *search = optimizer_from(space, laboratory(words));
    for (int step = 0; step < 30; step++) {
        hmmeda_batch batch;
        assert_ok(
            hmmeda_optimizer_ask(search, (size_t)rng_below(&random, 12), &batch, &test_error));
        for (size_t i = 0; i < batch.count * ITEMS; i++) {
            fingerprint = mix_bits(fingerprint + (uint64_t)batch.symbols[i]);
        }
        assert_ok(hmmeda_optimizer_pending(search, &batch, &test_error));
        double share = rng_chance(&random, 0.3) ? 1 : 0.6;
        for (size_t i = batch.count; i-- > 0;) {
            tell_range(search, &batch, i, i + rng_chance(&random, share));
        }
        if (rng_chance(&random, 0.3) && restarts) {
            hmmeda_optimizer_free(search);
            search = optimizer_from(space, laboratory(words));
        }
    }
    hmmeda_optimizer_free(search);
    return fingerprint;
}

TEST(restarts_change_nothing_in_any_order_of_asks_and_tells) {
    static const char *const variants[] = {
        "seed=1", "seed=2 noisy evaluations=300", "seed=3 count-repeats evaluations=5000",
        "seed=4 algorithm=hmm-eda mu=10 lambda=20 states=3", "seed=5 algorithm=anneal"};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        assert_int_equal(wander(variants[i], i, true), wander(variants[i], i, false));
    }
}

TEST(a_plain_loop_that_was_killed_after_an_ask_still_ends) {
    hmmeda_optimizer *search = optimizer_from(space, JOURNALED("evaluations=30"));
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_ask(search, 10, &batch, &test_error));
    hmmeda_optimizer_free(search);
    search = optimizer_from(space, JOURNALED("evaluations=30"));
    size_t told = 0;
    for (; !hmmeda_optimizer_done(search); told += batch.count) {
        assert_ok(hmmeda_optimizer_ask(search, 4, &batch, &test_error));
        tell_range(search, &batch, 0, batch.count);
    }
    assert_int_equal(told, 30);
    hmmeda_optimizer_free(search);
}

TEST(another_search_is_refused_and_the_file_left_alone) {
    hmmeda_result result;
    run("evaluations=20", &result);
    assert_refused(JOURNALED("maximize"), "other direction");
    assert_refused(JOURNALED("objective-id=product"), "another objective");
    hmmeda_optimizer *holder = optimizer_from(space, JOURNALED("evaluations=20"));
    assert_refused(JOURNALED(""), "in use");
    hmmeda_optimizer_free(holder);
    assert_ok(hmmeda_space_pin(space, 0, 0, &test_error));
    assert_refused(JOURNALED(""), "another space");
    store("precious notes", 14);
    assert_refused(JOURNALED(""), "not a journal");
    store("# hmmeda journal 2\tnew\n", 23);
    assert_refused(JOURNALED(""), "later release");
}

TEST(damage_is_reported_with_its_line) {
    hmmeda_result result;
    run("seed=1 evaluations=6", &result);
    size_t size = load(path, saved);
    size_t line = 1;
    for (size_t at = 0; at + 1 < size; line += saved[at++] == '\n') {
        char where[32];
        snprintf(where, sizeof where, ":%zu: ", line);
        saved[at] ^= 0x40;
        store(saved, size);
        assert_refused(JOURNALED(""), where);
        saved[at] ^= 0x40;
    }
}

TEST(a_journal_saved_by_an_editor_still_resumes) {
    static char edited[ROOM] = "\xef\xbb\xbf";
    hmmeda_result result;
    run("evaluations=20", &result);
    char *end = edited + 3;
    for (size_t at = 0, size = load(path, saved); at + 1 < size; at++) {
        end = saved[at] == '\n' ? stpcpy(end, "\r\n\r\n") : mempcpy(end, &saved[at], 1);
    }
    store(edited, (size_t)(end - edited));
    assert_int_equal(run("evaluations=25", &result), 5);
    assert_int_equal(run("evaluations=25", &result), 0);
}

/* Every later release must resume this file, whether it replays the rows or adopts them. */
TEST(a_version_1_journal_resumes) {
    hmmeda_space_free(space);
    assert_ok(hmmeda_space_sequence(4, 1, 3, 0, &space, &test_error));
    const char *const names[] = {"plain", "=1, \"#\\", "größe", "-x"};
    assert_ok(hmmeda_space_set_names(space, names, 4, &test_error));
    store(saved, load("tests/unit/journal-v1.tsv", saved));
    hmmeda_optimizer *search =
        optimizer_from(space, JOURNALED("objective-id=fixture evaluations=99"));
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_pending(search, &batch, &test_error));
    assert_int_equal(batch.count, 2);
    assert_int_equal(batch.ids[1], 10);
    size_t calls = 0;
    hmmeda_result result = run_to_end(search, weighted_sum, &calls);
    assert_int_equal(result.seed, 12);
    assert_int_equal(result.replayed, 8);
    assert_int_equal(result.failures, 1);
    assert_int_equal(calls, 4 + 16 + 64 - 8 - 2); /* two more solutions are known */
    assert_near(result.value, -0.125, 0);
    assert_memory_equal(result.solution, ((int32_t[]){2, 1}), 2 * sizeof(int32_t));
    hmmeda_optimizer_free(search);
}

static double fails(const int32_t *symbols, size_t length, void *search) {
    if (search != NULL) {
        hmmeda_optimizer_interrupt(search);
    }
    return weighted_sum(symbols, length, NULL) * NAN;
}

TEST(failures_of_an_abandoned_or_interrupted_run_are_not_kept) {
    for (int earlier = 0; earlier < 2; earlier++) {
        for (int interrupts = 1; interrupts >= 0; interrupts--) {
            hmmeda_optimizer *search = optimizer_from(space, JOURNALED("evaluations=200"));
            hmmeda_driver driver = {.objective = fails, .user = interrupts ? search : NULL};
            assert_ok(hmmeda_optimizer_run(search, &driver, &test_error));
            hmmeda_optimizer_free(search);
            load(path, saved);
            assert_int_equal(count_text(saved, "\tnan\t"), 0);
        }
        assert_true(earlier || saved[0] == '\0');
        hmmeda_result result;
        assert_int_equal(run("evaluations=40", &result), earlier ? 0 : 40);
    }
}

TEST(a_full_disk_stops_the_run_with_the_best_so_far) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    hmmeda_options *options = JOURNALED("evaluations=100");
    hmmeda_result *best = NULL;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, usual.rlim_max});
    hmmeda_status status = hmmeda_minimize(space, options, weighted_sum, NULL, &best, &test_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(status, HMMEDA_ERROR_IO, "cannot write the journal");
    assert_int_equal(best->stop, HMMEDA_STOP_FAILED);
    assert_int_equal(saved[load(path, saved) - 1], '\n');
    hmmeda_result result;
    assert_int_equal(run("evaluations=100", &result), 100 - (best->evaluations - 1));
    hmmeda_result_free(best);
    hmmeda_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FILE(a_journal_cut_at_any_byte_resumes_to_the_same_result),
        WITH_FILE(budgets_change_and_the_seed_and_batch_stay),
        WITH_FILE(a_search_limited_in_seconds_replays_too),
        WITH_FILE(after_diverging_nothing_is_paid_twice_and_replay_works_again),
        WITH_FILE(pending_candidates_outlive_restarts_and_changes_of_algorithm),
        WITH_FILE(restarts_change_nothing_in_any_order_of_asks_and_tells),
        WITH_FILE(a_plain_loop_that_was_killed_after_an_ask_still_ends),
        WITH_FILE(another_search_is_refused_and_the_file_left_alone),
        WITH_FILE(damage_is_reported_with_its_line),
        WITH_FILE(a_journal_saved_by_an_editor_still_resumes),
        WITH_FILE(a_version_1_journal_resumes),
        WITH_FILE(failures_of_an_abandoned_or_interrupted_run_are_not_kept),
        WITH_FILE(a_full_disk_stops_the_run_with_the_best_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
