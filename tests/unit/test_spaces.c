/* Declaring spaces, their messages, and spaces too large for brute force. */
#include "testing.h"

#include "space/builder.h"
#include "space/canonical.h"

enum { LARGE = 300 };

static const char *const letters[] = {"a", "b", "c", "d", "e"};

static hmmeda_space *lettered(hmmeda_space_kind kind, size_t length, unsigned flags) {
    hmmeda_space *space = NULL;
    assert_ok(kind == HMMEDA_PERMUTATION
                  ? hmmeda_space_permutation(5, NULL, flags, &space, &test_error)
              : kind == HMMEDA_SUBSET
                  ? hmmeda_space_subset(5, length, length, &space, &test_error)
                  : hmmeda_space_sequence(5, length, length, flags, &space, &test_error));
    assert_ok(hmmeda_space_set_names(space, letters, 5, &test_error));
    return space;
}

/* Rules of three letters each: "0=a" pins, "a<b" orders, "++a" requires, "a|b" excludes and "a>b"
 * forbids. */
static hmmeda_space *with_rules(hmmeda_space *space, const char *rules) {
    for (const char *at = rules; at < rules + strlen(rules); at += 4) {
        int32_t first = at[0] - 'a';
        int32_t second = at[2] - 'a';
        assert_ok(at[1] == '=' ? hmmeda_space_pin(space, (size_t)(at[0] - '0'), second, &test_error)
                  : at[1] == '+' ? hmmeda_space_require(space, second, &test_error)
                  : at[1] == '<' ? hmmeda_space_before(space, first, second, &test_error)
                  : at[1] == '|' ? hmmeda_space_exclude(space, first, second, &test_error)
                                 : hmmeda_space_forbid(space, first, second, &test_error));
    }
    return space;
}

typedef struct example {
    hmmeda_space_kind kind;
    unsigned flags;
    const char *rules;
    const char *given;
    const char *expected;
} example;

static hmmeda_space *space_of(const example *shown) {
    return with_rules(lettered(shown->kind, strlen(shown->given), shown->flags), shown->rules);
}

static solution spell(const char *word, int32_t *symbols) {
    solution spelled = {symbols, 0};
    while (*word != '\0') {
        symbols[spelled.length++] = *word++ - 'a';
    }
    return spelled;
}

TEST(conflicts_are_named) {
    static const example examples[] = {
        {HMMEDA_PERMUTATION, 0, "2=a 2=b", "", "'a' and 'b' are both pinned to the 3rd position"},
        {HMMEDA_PERMUTATION, 0, "0=a 1=a", "", "'a' is pinned to 2 positions"},
        {HMMEDA_PERMUTATION, 0, "a<a", "", "cycle: 'a' before 'a'"},
        {HMMEDA_PERMUTATION, 0, "b<c c<d d<b d<a", "", "'d' before 'b' before 'c' before 'd'"},
        {HMMEDA_PERMUTATION, 0, "1=c a<b b<c", "", "'c' pinned to the 2nd position leaves no room"},
        {HMMEDA_PERMUTATION, 0, "4=a a<b", "", "such as 'a' before 'b'"},
        {HMMEDA_PERMUTATION, HMMEDA_CYCLIC, "a<b", "", "'a' before 'b' contradicts cyclic"},
        {HMMEDA_PERMUTATION, HMMEDA_CYCLIC, "0=a 2=b", "", "'a' and 'b' contradicts cyclic"},
        {HMMEDA_PERMUTATION, HMMEDA_REVERSIBLE, "0=e", "", "1st position contradicts reversible"},
        {HMMEDA_SUBSET, 0, "++a ++b ++c", "..", "3 items are required, but the size is at most 2"},
        {HMMEDA_SUBSET, 0, "++a ++b b|a", "..", "'a' and 'b' are exclusive, but both are required"},
        {HMMEDA_SUBSET, 0, "c|c", "..", "'c' cannot be exclusive with itself"},
        {HMMEDA_SUBSET, 0, "a|b c|d", "....", "such as 'a' and 'b', leave no subset of size 4"},
        {HMMEDA_SEQUENCE, HMMEDA_DISTINCT, "0=a 2=a", "...", "distinct allows it only 1"},
        {HMMEDA_SEQUENCE, 0, "a>a 1=c 2=d c>d", "...", "'c' followed by 'd' is forbidden"},
        {HMMEDA_SEQUENCE, 0, "1=a a>a a>b a>c a>d a>e", "...", "leave no sequence of length 3"},
    };
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        hmmeda_space *space = space_of(&examples[index]);
        assert_fails(hmmeda_space_validate(space, &test_error), HMMEDA_ERROR_INFEASIBLE,
                     examples[index].expected);
        hmmeda_space_free(space);
    }
}

TEST(a_broken_rule_is_named) {
    static const example examples[] = {
        {HMMEDA_PERMUTATION, 0, "", "abc", "length is 3, not 5"},
        {HMMEDA_PERMUTATION, 0, "", "abcdd", "'d' occurs twice"},
        {HMMEDA_PERMUTATION, 0, "", "abcdz", "the 5th position holds 25"},
        {HMMEDA_PERMUTATION, 0, "1=a", "abcde", "'a' is pinned to the 2nd position"},
        {HMMEDA_PERMUTATION, 0, "d<b", "abcde", "'d' must come before 'b'"},
        {HMMEDA_SUBSET, 0, "++e", "ab", "'e' is required"},
        {HMMEDA_SUBSET, 0, "a|b", "ab", "'a' and 'b' are exclusive"},
        {HMMEDA_SEQUENCE, 0, "b>a", "aba", "'b' followed by 'a' is forbidden"},
        {HMMEDA_SEQUENCE, HMMEDA_DISTINCT, "", "aba", "'a' occurs twice in a distinct sequence"},
    };
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        hmmeda_space *space = space_of(&examples[index]);
        int32_t symbols[5];
        size_t length = (size_t)spell(examples[index].given, symbols).length;
        assert_fails(hmmeda_space_check(space, symbols, length, &test_error), HMMEDA_ERROR_ARGUMENT,
                     examples[index].expected);
        hmmeda_space_free(space);
    }
}

/* Frees the declared space. */
static hmmeda_space *compile(hmmeda_space *declared) {
    hmmeda_space *space = NULL;
    assert_ok(space_compile(declared, &space, &test_error));
    hmmeda_space_free(declared);
    return space;
}

TEST(repairs_change_little) {
    static const example examples[] = {
        {HMMEDA_PERMUTATION, 0, "b<e", "aecbd", "abecd"},
        {HMMEDA_PERMUTATION, 0, "3=a", "abcde", "bcdae"},
        {HMMEDA_PERMUTATION, 0, "2=b e<b", "acbde", "aebcd"},
        {HMMEDA_PERMUTATION, HMMEDA_CYCLIC, "0=d", "abcde", "deabc"},
        {HMMEDA_SUBSET, 0, "++e b|e", "abc", "aec"},
        {HMMEDA_SEQUENCE, 0, "a>a a>b a>c d>e", "caaee", "caeee"},
    };
    for (size_t index = 0; index < 8 * COUNT_OF(examples); index++) {
        const example *shown = &examples[index % COUNT_OF(examples)];
        hmmeda_space *space = compile(space_of(shown));
        arena memory = {0};
        rng random = rng_seeded(index, 0);
        int32_t symbols[5];
        int32_t expected[5];
        solution candidate = spell(shown->given, symbols);
        spell(shown->expected, expected);
        assert_true(builder_repair(builder_create(space, &memory), &random, &candidate));
        assert_memory_equal(symbols, expected, candidate.length * sizeof *symbols);
        arena_release(&memory);
        hmmeda_space_free(space);
    }
}

TEST(bad_declarations_are_refused) {
    hmmeda_error *error = &test_error;
    hmmeda_space *space = NULL;
    const hmmeda_status bad = HMMEDA_ERROR_ARGUMENT;
    const int32_t counts[] = {2, 0};
    const int32_t huge[] = {INT32_MAX, INT32_MAX};
    assert_fails(hmmeda_space_permutation(0, NULL, 0, &space, error), bad, "at least 1");
    assert_fails(hmmeda_space_permutation(2, counts, 0, &space, error), bad, "0 copies");
    assert_fails(hmmeda_space_permutation(2, NULL, HMMEDA_DISTINCT, &space, error), bad,
                 "distinct");
    assert_fails(hmmeda_space_subset(5, 3, 2, &space, error), bad, "3, is above the greatest, 2");
    assert_fails(hmmeda_space_subset(5, 6, 6, &space, error), bad, "size 6 cannot come from 5");
    assert_fails(hmmeda_space_sequence(5, 0, 0, 0, &space, error), bad, "nothing to search");
    assert_fails(hmmeda_space_sequence(5, 1, 1, HMMEDA_CYCLIC, &space, error), bad, "cyclic");
    assert_fails(hmmeda_space_choices(2, counts, &space, error), bad, "0 values");
    assert_fails(hmmeda_space_choices(2, NULL, &space, error), bad, "number of values");
    assert_fails(hmmeda_space_sequence(5, 6, 6, HMMEDA_DISTINCT, &space, error),
                 HMMEDA_ERROR_INFEASIBLE, "length 6 cannot come from 5");
    assert_fails(hmmeda_space_bits(SIZE_MAX, &space, error), HMMEDA_ERROR_LIMIT, "1000000");
    assert_fails(hmmeda_space_permutation(2, huge, 0, &space, error), HMMEDA_ERROR_LIMIT, "copies");
    assert_fails(hmmeda_space_choices(2, huge, &space, error), HMMEDA_ERROR_LIMIT, "values");
    assert_null(space);

    space = lettered(HMMEDA_SEQUENCE, 3, 0);
    assert_fails(hmmeda_space_before(space, 0, 1, error), bad, "not for a sequence");
    assert_fails(hmmeda_space_require(space, 0, error), bad, "for subsets");
    assert_fails(hmmeda_space_exclude(space, 0, 1, error), bad, "for subsets");
    assert_fails(hmmeda_space_pin(space, 11, 0, error), bad, "the 12th position: there are only 3");
    assert_fails(hmmeda_space_forbid(space, -1, 0, error), bad, "symbol -1 is not in the space");
    assert_fails(hmmeda_space_forbid(space, 0, 5, error), bad, "symbol 5 is not in the space");
    assert_false(space->constrained);
    hmmeda_space_free(space);
}

TEST(names_are_found_within_their_position) {
    hmmeda_error *error = &test_error;
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_choices(2, (int32_t[]){2, 3}, &space, error));
    assert_int_equal(hmmeda_space_find(space, 1, "2"), 2);
    assert_int_equal(hmmeda_space_find(space, 0, "2"), -1);
    assert_int_equal(hmmeda_space_find(space, 0, "-0"), -1);
    assert_null(hmmeda_space_name(space, 0, 0));
    assert_ok(hmmeda_space_set_names(space, (const char *[]){"x", "y", "y", "z", "x"}, 5, error));
    assert_fails(hmmeda_space_set_names(space, (const char *[]){"x", "y", "y", "z", "y"}, 5, error),
                 HMMEDA_ERROR_ARGUMENT, "'y' is listed twice");
    assert_fails(hmmeda_space_set_names(space, letters, 4, error), HMMEDA_ERROR_ARGUMENT,
                 "needs 5 names, not 4");
    assert_ok(hmmeda_space_set_position_names(space, letters, 2, error));
    space = compile(space);
    assert_int_equal(hmmeda_space_find(space, 0, "x"), 0);
    assert_int_equal(hmmeda_space_find(space, 1, "x"), 2);
    assert_int_equal(hmmeda_space_find(space, 0, "z"), -1);
    assert_int_equal(hmmeda_space_find(space, 2, "x"), -1);
    assert_string_equal(hmmeda_space_name(space, 1, 1), "z");
    assert_null(hmmeda_space_name(space, 0, 2));
    assert_string_equal(hmmeda_space_position_name(space, 1), "b");
    assert_null(hmmeda_space_position_name(space, 2));
    hmmeda_space_free(space);
}

static uint64_t identity_with(const char *rules) {
    hmmeda_space *space = compile(with_rules(lettered(HMMEDA_SUBSET, 2, 0), rules));
    digest identity = space_identity(space);
    hmmeda_space_free(space);
    return identity.low ^ identity.high;
}

TEST(identity_ignores_how_the_rules_were_given) {
    assert_int_equal(identity_with("a|b c|d ++e"), identity_with("++e d|c a|b b|a ++e"));
    assert_int_not_equal(identity_with("a|b c|d"), identity_with("a|c b|d"));
    assert_int_not_equal(identity_with("++a"), identity_with(""));
}

typedef struct counted_chooser {
    rng random;
    int32_t calls;
} counted_chooser;

static int32_t choose_and_count(void *context, const int32_t *prefix, int32_t position,
                                const allowed_symbols *allowed) {
    (void)prefix, (void)position;
    counted_chooser *chooser = context;
    chooser->calls++;
    return allowed->list[rng_below(&chooser->random, allowed->count)];
}

/* Frees the declared space. */
static void assert_builds_without_dead_ends(hmmeda_space *declared) {
    hmmeda_space *space = compile(declared);
    arena memory = {0};
    space_builder *builder = builder_create(space, &memory);
    solution built = {ARENA_ARRAY(&memory, space->max_length, int32_t), 0};
    for (uint64_t seed = 0; seed < 10; seed++) {
        counted_chooser chooser = {rng_seeded(seed, 0), 0};
        assert_true(builder_build(builder, space->max_length, choose_and_count, &chooser, &built));
        assert_int_equal(chooser.calls, space->max_length);
        assert_ok(hmmeda_space_check(space, built.symbols, (size_t)built.length, &test_error));
        if (space->kind == HMMEDA_PERMUTATION) {
            rng_shuffle(&chooser.random, built.symbols, (size_t)built.length);
            assert_true(builder_repair(builder, &chooser.random, &built));
            assert_ok(hmmeda_space_check(space, built.symbols, (size_t)built.length, &test_error));
        }
    }
    arena_release(&memory);
    hmmeda_space_free(space);
}

/* The rules are drawn so that the items in order, each copy beside the last, meet them. */
TEST(pins_among_before_rules_need_no_backtracking) {
    rng random = rng_seeded(1, 0);
    for (int round = 0; round < 40; round++) {
        int32_t each = 1 + round % 2;
        int32_t copies[LARGE];
        for (int32_t item = 0; item < LARGE; item++) {
            copies[item] = each;
        }
        hmmeda_space *space = NULL;
        assert_ok(hmmeda_space_permutation(LARGE, copies, 0, &space, &test_error));
        for (int rules = 0; rules < 50 * round; rules++) {
            int32_t second = 1 + rng_below(&random, LARGE - 1);
            assert_ok(hmmeda_space_before(space, rng_below(&random, second), second, &test_error));
        }
        for (int pins = 0; pins < 2 * round; pins++) {
            int32_t position = rng_below(&random, each * LARGE);
            assert_ok(hmmeda_space_pin(space, (size_t)position, position / each, &test_error));
        }
        assert_builds_without_dead_ends(space);
    }
}

/* Symbols never fall, so one early step too high could be undone only hundreds of positions on. */
TEST(pins_among_forbidden_pairs_need_no_backtracking) {
    hmmeda_space *space = lettered(HMMEDA_SEQUENCE, LARGE, 0);
    with_rules(space, "b>a c>a c>b d>a d>b d>c e>a e>b e>c e>d e>e");
    assert_ok(hmmeda_space_pin(space, LARGE / 2, 1, &test_error));
    assert_builds_without_dead_ends(space);
}

TEST(large_spaces_are_built_in_one_pass) {
    enum { MANY = 100000 };
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_permutation(MANY, NULL, 0, &space, &test_error));
    assert_builds_without_dead_ends(space);
    assert_ok(hmmeda_space_subset(MANY, 1, MANY / 2, &space, &test_error));
    for (int32_t item = 0; item < MANY; item += 2) {
        assert_ok(item % 4 == 0 ? hmmeda_space_require(space, item, &test_error)
                                : hmmeda_space_exclude(space, item, item + 1, &test_error));
    }
    assert_builds_without_dead_ends(space);
    assert_ok(hmmeda_space_sequence(MANY, 1, LARGE, 0, &space, &test_error));
    assert_builds_without_dead_ends(with_rules(space, "a>b a>d"));
}

TEST(long_cycles_keep_their_key_when_turned_and_lose_it_when_changed) {
    rng random = rng_seeded(2, 0);
    for (int32_t items = 6; items < 140; items++) {
        int32_t copies[LARGE];
        for (int32_t item = 0; item < items; item++) {
            copies[item] = 1 + items % 2;
        }
        hmmeda_space *space = NULL;
        assert_ok(hmmeda_space_permutation((size_t)items, copies, HMMEDA_CYCLIC | HMMEDA_REVERSIBLE,
                                           &space, &test_error));
        space = compile(space);
        arena memory = {0};
        key_maker *maker = key_maker_create(space, &memory);
        int32_t symbols[LARGE];
        int32_t mirrored[LARGE];
        solution cycle = {symbols, 0};
        assert_true(builder_random(builder_create(space, &memory), &random, &cycle));
        solution image = {mirrored, cycle.length};
        for (int32_t position = 0; position < cycle.length; position++) {
            mirrored[cycle.length - 1 - position] = symbols[position];
        }
        solution_rotate(&image, rng_below(&random, cycle.length));
        assert_true(key_equal(key_canonical(maker, &cycle), key_canonical(maker, &image)));
        assert_false(key_equal(key_literal(maker, &cycle), key_literal(maker, &image)));
        solution_rotate(&(solution){symbols + cycle.length - 3, 3}, 1);
        assert_false(key_equal(key_canonical(maker, &cycle), key_canonical(maker, &image)));
        arena_release(&memory);
        hmmeda_space_free(space);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conflicts_are_named),
        cmocka_unit_test(a_broken_rule_is_named),
        cmocka_unit_test(repairs_change_little),
        cmocka_unit_test(bad_declarations_are_refused),
        cmocka_unit_test(names_are_found_within_their_position),
        cmocka_unit_test(identity_ignores_how_the_rules_were_given),
        cmocka_unit_test(pins_among_before_rules_need_no_backtracking),
        cmocka_unit_test(pins_among_forbidden_pairs_need_no_backtracking),
        cmocka_unit_test(large_spaces_are_built_in_one_pass),
        cmocka_unit_test(long_cycles_keep_their_key_when_turned_and_lose_it_when_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
