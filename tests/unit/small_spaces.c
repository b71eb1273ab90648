#include "small_spaces.h"

#include "searching.h"

static void draw_shape(small_space *plan, rng *random) {
    plan->max_length = 1 + rng_below(random, SMALL_LENGTH - 1);
    if (plan->kind == HMMEDA_PERMUTATION) {
        plan->flags = rng_chance(random, 0.3) ? (unsigned)rng_below(random, 4) : 0;
        plan->max_length = plan->symbols + rng_below(random, 2) * rng_below(random, 4);
        plan->max_length = plan->max_length < SMALL_LENGTH ? plan->max_length : SMALL_LENGTH;
        for (int32_t copy = 0; copy < plan->max_length; copy++) {
            plan->counts[copy < plan->symbols ? copy : rng_below(random, plan->symbols)]++;
        }
    } else if (plan->kind == HMMEDA_CHOICES) {
        for (int32_t position = 0; position < plan->max_length; position++) {
            plan->counts[position] = 1 + rng_below(random, plan->symbols < 3 ? plan->symbols : 3);
        }
    } else if (plan->kind == HMMEDA_SUBSET || rng_chance(random, 0.5)) {
        plan->flags = plan->kind == HMMEDA_SEQUENCE ? HMMEDA_DISTINCT : 0;
        plan->max_length = 1 + rng_below(random, plan->symbols);
    }
    bool ranged =
        (plan->kind == HMMEDA_SUBSET || plan->kind == HMMEDA_SEQUENCE) && rng_chance(random, 0.5);
    plan->min_length = ranged ? rng_below(random, plan->max_length + 1) : plan->max_length;
}

static void draw_rules(small_space *plan, rng *random) {
    bool sequence = plan->kind == HMMEDA_SEQUENCE;
    bool symmetric = !sequence && plan->flags != 0;
    int32_t *singles = plan->kind == HMMEDA_SUBSET ? &plan->required_count : &plan->pin_count;
    *singles = rng_below(random, 3);
    for (int32_t index = 0; index < *singles; index++) {
        plan->required[index] = rng_below(random, plan->symbols);
        plan->pins[index] = (rule){rng_below(random, plan->max_length), plan->required[index]};
    }
    int32_t tries = rng_below(random, sequence ? SMALL_RULES : 6);
    for (tries *= !symmetric || rng_chance(random, 0.1); tries > 0; tries--) {
        rule pair = {rng_below(random, plan->symbols), rng_below(random, plan->symbols)};
        if (sequence || pair.first != pair.second) {
            plan->pairs[plan->pair_count++] = pair;
        }
    }
}

small_space small_space_draw(rng *random) {
    static const hmmeda_space_kind kinds[] = {
        HMMEDA_PERMUTATION, HMMEDA_PERMUTATION, HMMEDA_PERMUTATION, HMMEDA_SUBSET,
        HMMEDA_SUBSET,      HMMEDA_SEQUENCE,    HMMEDA_SEQUENCE,    HMMEDA_CHOICES};
    small_space plan = {.kind = kinds[rng_below(random, COUNT_OF(kinds))]};
    plan.symbols = rng_chance(random, 0.05) ? 1 : 2 + rng_below(random, SMALL_SYMBOLS - 1);
    draw_shape(&plan, random);
    if (plan.kind != HMMEDA_CHOICES) {
        draw_rules(&plan, random);
    }
    return plan;
}

static hmmeda_status declare_shape(const small_space *plan, hmmeda_space **space) {
    size_t symbols = (size_t)plan->symbols;
    size_t min = (size_t)plan->min_length;
    size_t max = (size_t)plan->max_length;
    switch (plan->kind) {
    case HMMEDA_PERMUTATION:
        return hmmeda_space_permutation(symbols, plan->counts, plan->flags, space, &test_error);
    case HMMEDA_SUBSET:
        return hmmeda_space_subset(symbols, min, max, space, &test_error);
    case HMMEDA_SEQUENCE:
        return hmmeda_space_sequence(symbols, min, max, plan->flags, space, &test_error);
    default:
        return hmmeda_space_choices(max, plan->counts, space, &test_error);
    }
}

hmmeda_space *small_space_declare(const small_space *plan) {
    hmmeda_space *space = NULL;
    assert_ok(declare_shape(plan, &space));
    for (int32_t index = 0; index < plan->pin_count; index++) {
        rule pin = plan->pins[index];
        assert_ok(hmmeda_space_pin(space, (size_t)pin.first, pin.second, &test_error));
    }
    for (int32_t index = 0; index < plan->required_count; index++) {
        assert_ok(hmmeda_space_require(space, plan->required[index], &test_error));
    }
    for (int32_t index = 0; index < plan->pair_count; index++) {
        rule pair = plan->pairs[index];
        assert_ok((plan->kind == HMMEDA_PERMUTATION ? hmmeda_space_before
                   : plan->kind == HMMEDA_SUBSET
                       ? hmmeda_space_exclude
                       : hmmeda_space_forbid)(space, pair.first, pair.second, &test_error));
    }
    return space;
}

bool small_space_is_lopsided(const small_space *plan) {
    if (plan->kind != HMMEDA_PERMUTATION || plan->flags == 0) {
        return false;
    }
    bool lopsided = plan->pair_count > 0;
    for (int32_t index = 0; index < plan->pin_count; index++) {
        rule pin = plan->pins[index];
        bool mirrored = false;
        for (int32_t other = 0; other < plan->pin_count; other++) {
            mirrored |= plan->pins[other].first == plan->max_length - 1 - pin.first &&
                        plan->pins[other].second == pin.second;
        }
        lopsided |= plan->flags & HMMEDA_CYCLIC ? pin.first != plan->pins[0].first : !mirrored;
    }
    return lopsided;
}

static int32_t occurrences(const solution *candidate, int32_t symbol) {
    int32_t count = 0;
    for (int32_t position = 0; position < candidate->length; position++) {
        count += candidate->symbols[position] == symbol;
    }
    return count;
}

bool small_space_has_shape(const small_space *plan, const solution *candidate) {
    bool fits = candidate->length >= plan->min_length && candidate->length <= plan->max_length;
    for (int32_t position = 0; fits && position < candidate->length; position++) {
        int32_t symbol = candidate->symbols[position];
        int32_t bound = plan->kind == HMMEDA_CHOICES ? plan->counts[position] : plan->symbols;
        fits = symbol >= 0 && symbol < bound;
        if (fits && plan->kind == HMMEDA_PERMUTATION) {
            fits = occurrences(candidate, symbol) == plan->counts[symbol];
        } else if (fits && (plan->kind == HMMEDA_SUBSET || plan->flags != 0)) {
            fits = occurrences(candidate, symbol) == 1;
        }
    }
    return fits;
}

static bool breaks_pair(hmmeda_space_kind kind, const solution *candidate, rule pair) {
    bool broken = false;
    for (int32_t one = 0; one < candidate->length; one++) {
        for (int32_t other = 0; other < candidate->length; other++) {
            broken |= candidate->symbols[one] == pair.first &&
                      candidate->symbols[other] == pair.second &&
                      (kind == HMMEDA_SUBSET ||
                       (kind == HMMEDA_SEQUENCE ? other == one + 1 : other < one));
        }
    }
    return broken;
}

bool small_space_holds(const small_space *plan, const solution *candidate) {
    bool holds = small_space_has_shape(plan, candidate);
    for (int32_t index = 0; holds && index < plan->pin_count; index++) {
        rule pin = plan->pins[index];
        holds = pin.first < candidate->length && candidate->symbols[pin.first] == pin.second;
    }
    for (int32_t index = 0; holds && index < plan->required_count; index++) {
        holds = occurrences(candidate, plan->required[index]) > 0;
    }
    for (int32_t index = 0; holds && index < plan->pair_count; index++) {
        holds = !breaks_pair(plan->kind, candidate, plan->pairs[index]);
    }
    return holds;
}

static int32_t code_from(const solution *candidate, int32_t start, int32_t direction) {
    int32_t code = 0;
    for (int32_t step = 0; step < candidate->length; step++) {
        int32_t position = (start + direction * step + candidate->length) % candidate->length;
        code = code * (SMALL_SYMBOLS + 1) + candidate->symbols[position] + 1;
    }
    return code;
}

int32_t small_space_class(const small_space *plan, const solution *candidate) {
    int32_t least = plan->kind == HMMEDA_SUBSET ? 0 : code_from(candidate, 0, 1);
    for (int32_t start = 0; start < candidate->length; start++) {
        if (plan->kind == HMMEDA_SUBSET) {
            least |= 1 << candidate->symbols[start];
        } else if (start == 0 || (plan->flags & HMMEDA_CYCLIC) != 0) {
            int32_t code = code_from(candidate, start, 1);
            int32_t image =
                plan->flags & HMMEDA_REVERSIBLE ? code_from(candidate, start - 1, -1) : code;
            least = code < least ? code : least;
            least = image < least ? image : least;
        }
    }
    return least;
}

bool small_space_next(const small_space *plan, solution *list) {
    for (int32_t position = 0; position < list->length; position++) {
        if (++list->symbols[position] < plan->symbols) {
            return true;
        }
        list->symbols[position] = 0;
    }
    if (list->length == plan->max_length) {
        return false;
    }
    list->symbols[list->length++] = 0;
    return true;
}

int32_t small_space_list(const small_space *plan, bool feasible[SMALL_CODES]) {
    int32_t symbols[SMALL_LENGTH] = {0};
    solution list = {symbols, 0};
    int32_t classes = 0;
    memset(feasible, 0, SMALL_CODES);
    do {
        if (small_space_holds(plan, &list)) {
            int32_t class = small_space_class(plan, &list);
            classes += !feasible[class];
            feasible[class] = true;
        }
    } while (small_space_next(plan, &list));
    return classes;
}

hmmeda_options *small_options(const hmmeda_algorithm_info *info, const char *words) {
    hmmeda_options *options = options_from("algorithm=%s seed=1 threads=1 %s", info->name, words);
    for (size_t index = 0; index < info->option_count; index++) {
        const char *name = info->options[index].name;
        if (strstr("population mu lambda states iterations", name) != NULL) {
            assert_ok(hmmeda_options_set(options, name, "5", &test_error));
        }
    }
    return options;
}
