/* The profitable tour: leave the centre of a square, visit any sites, and return. The value is the
 * prizes collected, each once, less the way travelled. About half of the sites are worth a call. */
#include <math.h>

#include "makers.h"

enum { MAX_SITES = 1000, SIDE = 1000 };

typedef struct site {
    double x;
    double y;
    double prize;
} site;

static double distance(const site *first, const site *second) {
    double across = first->x - second->x;
    double down = first->y - second->y;
    return floor(sqrt(across * across + down * down) + 0.5);
}

static double profit(const int32_t *symbols, size_t length, void *user) {
    static const site centre = {0, 0, 0};
    const site *sites = user;
    const site *here = &centre;
    bool visited[MAX_SITES] = {false};
    double total = 0;
    for (size_t i = 0; i < length; i++) {
        const site *next = &sites[symbols[i]];
        total += (visited[symbols[i]] ? 0 : next->prize) - distance(here, next);
        visited[symbols[i]] = true;
        here = next;
    }
    return total - distance(here, &centre);
}

void make_route(benchmark *self, recipe *from) {
    if (from->size > MAX_SITES) {
        die(from->name, "the size is too large");
    }
    site *sites = allocate(from->size * sizeof *sites);
    double spacing = SIDE / sqrt(from->size);
    for (int i = 0; i < from->size; i++) {
        sites[i].x = SIDE * (draw_unit(from) - 0.5);
        sites[i].y = SIDE * (draw_unit(from) - 0.5);
        sites[i].prize = floor(4 * spacing * pow(draw_unit(from), 3));
    }
    use_sequences(self, from->size, 2, from->size);
    self->objective = profit;
    self->user = sites;
    self->maximize = true;
}
