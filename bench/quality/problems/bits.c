/* Sums of small tables over groups of five bits: deceptive traps and NK landscapes with K = 4. */
#include <stdlib.h>

#include "makers.h"

enum { WIDTH = 5, PATTERNS = 1 << WIDTH };

typedef struct term {
    int32_t bits[WIDTH];
    double values[PATTERNS];
} term;

typedef struct landscape {
    int count;
    term terms[];
} landscape;

static double sum_of_terms(const int32_t *symbols, size_t length, void *user) {
    (void)length;
    const landscape *self = user;
    double total = 0;
    for (const term *each = self->terms; each < self->terms + self->count; each++) {
        int pattern = 0;
        for (int i = 0; i < WIDTH; i++) {
            pattern = 2 * pattern + symbols[each->bits[i]];
        }
        total += each->values[pattern];
    }
    return total;
}

static landscape *use_landscape(benchmark *self, int bits, int terms) {
    hmmeda_error error;
    hmmeda_space *space;
    require(hmmeda_space_bits(bits, &space, &error), &error);
    landscape *made = allocate(sizeof *made + terms * sizeof(term));
    made->count = terms;
    self->space = space;
    self->objective = sum_of_terms;
    self->user = made;
    self->maximize = true;
    return made;
}

/* A block scores 5 if it matches its key, and otherwise the more the less it matches. The keys are
 * random, so that a taste for ones or zeros is of no help. */
static void make_traps(benchmark *self, recipe *from, bool shuffled) {
    landscape *traps = use_landscape(self, from->size, from->size / WIDTH);
    int32_t *order = allocate(from->size * sizeof *order);
    draw_order(from, order, from->size);
    for (int block = 0; block < traps->count; block++) {
        term *trap = &traps->terms[block];
        for (int i = 0; i < WIDTH; i++) {
            trap->bits[i] = shuffled ? order[block * WIDTH + i] : block * WIDTH + i;
        }
        int key = draw_below(from, PATTERNS);
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            trap->values[pattern] = pattern == key ? WIDTH : __builtin_popcount(pattern ^ key) - 1;
        }
    }
    free(order);
    self->optimum = traps->count * WIDTH;
}

void make_trap(benchmark *self, recipe *from) {
    make_traps(self, from, false);
}

void make_shuffled_trap(benchmark *self, recipe *from) {
    make_traps(self, from, true);
}

static void make_nk(benchmark *self, recipe *from, bool adjacent) {
    landscape *nk = use_landscape(self, from->size, from->size);
    int32_t *others = allocate(from->size * sizeof *others);
    for (int bit = 0; bit < nk->count; bit++) {
        term *own = &nk->terms[bit];
        draw_order(from, others, from->size - 1);
        own->bits[0] = bit;
        for (int i = 1; i < WIDTH; i++) {
            own->bits[i] = (bit + (adjacent ? i : 1 + others[i - 1])) % from->size;
        }
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            own->values[pattern] = draw_unit(from);
        }
    }
    free(others);
}

void make_adjacent_nk(benchmark *self, recipe *from) {
    make_nk(self, from, true);
}

void make_random_nk(benchmark *self, recipe *from) {
    make_nk(self, from, false);
}
