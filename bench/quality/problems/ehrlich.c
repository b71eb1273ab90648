/* Ehrlich functions (Stanton et al. 2024): spaced motifs must all occur somewhere in a sequence,
 * and some pairs of neighbours, which the search is not told, make it infeasible. */
#include <math.h>
#include <stdlib.h>

#include "makers.h"

enum { SYMBOLS = 32, HALF_BAND = 12, MOTIFS = 4, MOTIF_LENGTH = 4, STARTS = 100 };

typedef struct ehrlich {
    double transitions[SYMBOLS][SYMBOLS];
    int32_t motifs[MOTIFS * MOTIF_LENGTH];
    size_t offsets[MOTIFS][MOTIF_LENGTH];
    int32_t starts[];
} ehrlich;

static double draw_normal(recipe *from) {
    double radius = sqrt(-2 * log(1 - draw_unit(from)));
    return radius * cos(2 * M_PI * draw_unit(from));
}

/* Any two rows share allowed entries, so the chain is always ergodic. */
static void draw_transitions(ehrlich *self, recipe *from) {
    int32_t centres[SYMBOLS];
    draw_order(from, centres, SYMBOLS);
    for (int row = 0; row < SYMBOLS; row++) {
        double total = 0;
        for (int next = 0; next < SYMBOLS; next++) {
            int apart = abs(next - centres[row]);
            if (next == row || apart <= HALF_BAND || SYMBOLS - apart <= HALF_BAND) {
                total += self->transitions[row][next] = exp(2 * draw_normal(from));
            }
        }
        for (int next = 0; next < SYMBOLS; next++) {
            self->transitions[row][next] /= total;
        }
    }
}

static int32_t draw_successor(const ehrlich *self, recipe *from, int32_t symbol) {
    double rest = draw_unit(from);
    for (int32_t next = 0; next < SYMBOLS; next++) {
        rest -= self->transitions[symbol][next];
        if (rest < 0) {
            return next;
        }
    }
    return symbol;
}

static void draw_walk(const ehrlich *self, recipe *from, int32_t *symbols, int length) {
    /* The steps before the first symbol bring the chain to its stationary distribution. */
    int32_t symbol = draw_below(from, SYMBOLS);
    for (int step = -200; step < length; step++) {
        symbol = draw_successor(self, from, symbol);
        if (step >= 0) {
            symbols[step] = symbol;
        }
    }
}

static void draw_offsets(size_t offsets[MOTIF_LENGTH], recipe *from) {
    int slack = (from->size - MOTIFS * MOTIF_LENGTH) / MOTIFS;
    double weights[MOTIF_LENGTH];
    double total = 0;
    for (int i = 1; i < MOTIF_LENGTH; i++) {
        total += weights[i] = draw_unit(from);
    }
    for (int i = 1; i < MOTIF_LENGTH; i++) {
        offsets[i] = offsets[i - 1] + 1 + (size_t)(weights[i] / total * slack);
    }
}

static int most_matched(const ehrlich *self, int motif, const int32_t *symbols, size_t length) {
    const size_t *offsets = self->offsets[motif];
    int most = 0;
    for (size_t at = 0; at + offsets[MOTIF_LENGTH - 1] < length; at++) {
        int matched = 0;
        for (int i = 0; i < MOTIF_LENGTH; i++) {
            matched += symbols[at + offsets[i]] == self->motifs[motif * MOTIF_LENGTH + i];
        }
        most = matched > most ? matched : most;
    }
    return most;
}

static double ehrlich_value(const int32_t *symbols, size_t length, void *user) {
    const ehrlich *self = user;
    for (size_t i = 1; i < length; i++) {
        if (self->transitions[symbols[i - 1]][symbols[i]] == 0) {
            return -INFINITY;
        }
    }
    double value = 1;
    for (int motif = 0; motif < MOTIFS; motif++) {
        value *= (double)most_matched(self, motif, symbols, length) / MOTIF_LENGTH;
    }
    return value;
}

void make_ehrlich(benchmark *self, recipe *from) {
    ehrlich *function = allocate(sizeof *function + sizeof(int32_t) * STARTS * from->size);
    draw_transitions(function, from);
    draw_walk(function, from, function->motifs, MOTIFS * MOTIF_LENGTH);
    for (int motif = 0; motif < MOTIFS; motif++) {
        draw_offsets(function->offsets[motif], from);
    }
    for (int start = 0; start < STARTS; start++) {
        draw_walk(function, from, function->starts + start * from->size, from->size);
    }
    use_sequences(self, SYMBOLS, from->size, from->size);
    self->objective = ehrlich_value;
    self->user = function;
    self->maximize = true;
    self->optimum = 1;
    self->starts = function->starts;
    self->start_count = STARTS;
}
