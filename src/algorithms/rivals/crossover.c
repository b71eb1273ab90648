#include "algorithms/rivals/crossover.h"

typedef struct cuts {
    int32_t low;
    int32_t high;
} cuts;

/* Two different numbers below `bound`, which is at least 2. */
static cuts draw_cuts(int32_t bound, rng *random) {
    int32_t one = rng_below(random, bound);
    int32_t other = rng_below(random, bound - 1);
    return other >= one ? (cuts){one, other + 1} : (cuts){other, one};
}

static void exchange(int32_t *one, int32_t *other) {
    int32_t kept = *one;
    *one = *other;
    *other = kept;
}

static void exchange_genes(int32_t *genes, int32_t *places, int32_t first, int32_t second) {
    exchange(&genes[places[first]], &genes[places[second]]);
    exchange(&places[first], &places[second]);
}

void cross_partially_matched(int32_t *one, int32_t *other, int32_t count, int32_t *scratch,
                             rng *random) {
    int32_t *one_places = scratch;
    int32_t *other_places = scratch + count;
    for (int32_t place = 0; place < count; place++) {
        one_places[one[place]] = place;
        other_places[other[place]] = place;
    }
    cuts span = draw_cuts(count + 1, random);
    for (int32_t place = span.low; place < span.high; place++) {
        int32_t first = one[place];
        int32_t second = other[place];
        exchange_genes(one, one_places, first, second);
        exchange_genes(other, other_places, first, second);
    }
}

/* The child has the donor's span; the rest follow it in the order that `parent` has them from
 * there. `donated` is room for `count` marks. */
static void fill_in_order(int32_t *child, const int32_t *parent, const int32_t *donor,
                          int32_t count, cuts span, int32_t *donated) {
    memset(donated, 0, (size_t)count * sizeof *donated);
    for (int32_t place = span.low; place <= span.high; place++) {
        child[place] = donor[place];
        donated[donor[place]] = 1;
    }
    for (int32_t step = 0, from = span.high, to = span.high; step < count; step++) {
        from = from + 1 < count ? from + 1 : 0;
        if (!donated[parent[from]]) {
            to = to + 1 < count ? to + 1 : 0;
            child[to] = parent[from];
        }
    }
}

void cross_ordered(int32_t *one, int32_t *other, int32_t count, int32_t *scratch, rng *random) {
    if (count < 2) {
        return;
    }
    const int32_t *first = memcpy(scratch, one, (size_t)count * sizeof *one);
    const int32_t *second = memcpy(scratch + count, other, (size_t)count * sizeof *other);
    cuts span = draw_cuts(count, random);
    fill_in_order(one, first, second, count, span, scratch + 2 * count);
    fill_in_order(other, second, first, count, span, scratch + 2 * count);
}

void cross_two_points(solution *one, solution *other, rng *random) {
    solution *shorter = one->length < other->length ? one : other;
    solution *longer = shorter == one ? other : one;
    int32_t common = shorter->length;
    cuts span = common > 0 ? draw_cuts(common + 1, random) : (cuts){0, 0};
    for (int32_t place = span.low; place < span.high; place++) {
        exchange(&one->symbols[place], &other->symbols[place]);
    }
    if (span.high == common) {
        memcpy(shorter->symbols + common, longer->symbols + common,
               (size_t)(longer->length - common) * sizeof(int32_t));
        exchange(&one->length, &other->length);
    }
}
