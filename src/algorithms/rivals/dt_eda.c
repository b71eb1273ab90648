/* The dependency-tree EDA (Pelikan, Tsutsui and Kalapala, 2007). Positions are variables, joined in
 * the spanning tree of greatest mutual information. Children replace similar members. */
#include "algorithms/generation.h"
#include "algorithms/table.h"
#include "support/error.h"

enum { MAX_ITEMS = 500, MEMBERS_PER_ITEM = 10, MEMBERS_PER_WINDOW = 20, QUICK_TRIES = 4 };
enum { POPULATION };

static const hmmeda_option_info options[] = {
    [POPULATION] = {"population", HMMEDA_OPTION_INTEGER, 2, POPULATION_MAX_MEMBERS, NULL, NULL,
                    "members; 10 for each item"},
};

typedef struct tree_eda {
    generation brood;
    const algorithm_context *context;
    int32_t items;
    int32_t size;
    population group;

    /* The selected parents, a row for each position. */
    int32_t *values;       /* each parent's item there */
    int32_t *by_value;     /* the parents, sorted by that item */
    int32_t *value_starts; /* where each item's parents start in `by_value`, then the end */
    double *order_scores;  /* the sum of c ln c over the position's counts */

    int32_t *visit; /* positions, each after the one that it depends on */
    int32_t *link;  /* the position that each depends on; the root's is itself */
    double *link_strength;
    double *count_gains; /* what c ln c gains as c grows by 1 */
    int32_t *pair_counts;
    int32_t *unused; /* while sampling: the items that are left */
    int32_t *slots;  /* where each item is in `unused`, or -1 */
} tree_eda;

static int32_t distance(const int32_t *one, const int32_t *other, int32_t count) {
    int32_t differences = 0;
    for (int32_t position = 0; position < count; position++) {
        differences += one[position] != other[position];
    }
    return differences;
}

/* Restricted tournament replacement. */
static void place_child(tree_eda *eda, const solution *child, double cost) {
    population *group = &eda->group;
    if (group->count < group->capacity) {
        population_admit(group, child, cost);
        return;
    }
    int32_t window =
        (int32_t)fmax(1, fmin(eda->items, floor(1.0 * eda->size / MEMBERS_PER_WINDOW)));
    int32_t nearest = 0;
    for (int32_t least = INT32_MAX; window > 0; window--) {
        int32_t member = rng_below(eda->context->random, group->count);
        int32_t apart = distance(child->symbols, group->members[member].symbols, eda->items);
        nearest = apart < least ? member : nearest;
        least = apart < least ? apart : least;
    }
    if (cost < group->costs[nearest]) {
        population_put(group, nearest, child, cost);
    }
}

static void sort_by_value(tree_eda *eda, int32_t position) {
    const int32_t *values = eda->values + position * eda->size;
    int32_t *starts = eda->value_starts + position * (eda->items + 1);
    memset(starts, 0, (size_t)(eda->items + 1) * sizeof *starts);
    eda->order_scores[position] = 0;
    for (int32_t parent = 0; parent < eda->size; parent++) {
        eda->order_scores[position] += eda->count_gains[starts[values[parent]]++];
    }
    for (int32_t item = 0; item < eda->items; item++) {
        starts[item + 1] += starts[item];
    }
    for (int32_t parent = 0; parent < eda->size; parent++) {
        eda->by_value[position * eda->size + --starts[values[parent]]] = parent;
    }
}

static void select_parents(tree_eda *eda) {
    for (int32_t parent = 0; parent < eda->size; parent++) {
        int32_t winner = population_tournament(&eda->group, 2, eda->context->random);
        for (int32_t position = 0; position < eda->items; position++) {
            eda->values[position * eda->size + parent] =
                eda->group.members[winner].symbols[position];
        }
    }
    for (int32_t position = 0; position < eda->items; position++) {
        sort_by_value(eda, position);
    }
}

/* The mutual information of two positions, scaled and shifted alike for every pair. */
static double dependence(tree_eda *eda, int32_t one, int32_t other) {
    const int32_t *first = eda->values + one * eda->size;
    const int32_t *second = eda->values + other * eda->size;
    int32_t items = eda->items;
    int32_t size = eda->size;
    double joint = 0;
    for (int32_t parent = 0; parent < size; parent++) {
        joint += eda->count_gains[eda->pair_counts[first[parent] * items + second[parent]]++];
    }
    for (int32_t parent = 0; parent < size; parent++) {
        eda->pair_counts[first[parent] * items + second[parent]] = 0;
    }
    return joint - eda->order_scores[one] - eda->order_scores[other];
}

/* Prim's algorithm, from a random root. */
static void grow_tree(tree_eda *eda) {
    int32_t *visit = eda->visit;
    rng_shuffle(eda->context->random, visit, (size_t)eda->items);
    for (int32_t position = 0; position < eda->items; position++) {
        eda->link[position] = position;
        eda->link_strength[position] = -INFINITY;
    }
    for (int32_t joined = 1; joined < eda->items; joined++) {
        int32_t latest = visit[joined - 1];
        for (int32_t rank = joined; rank < eda->items; rank++) {
            int32_t position = visit[rank];
            double strength = dependence(eda, latest, position);
            if (strength > eda->link_strength[position]) {
                eda->link_strength[position] = strength;
                eda->link[position] = latest;
            }
            if (eda->link_strength[position] > eda->link_strength[visit[joined]]) {
                visit[rank] = visit[joined];
                visit[joined] = position;
            }
        }
    }
}

/* The unused item that a random one of these parents has, or -1 if none has any. */
static int32_t draw_from(const tree_eda *eda, const int32_t *values, symbol_list parents) {
    rng *random = eda->context->random;
    for (int tries = 0; parents.count > QUICK_TRIES && tries < QUICK_TRIES; tries++) {
        int32_t item = values[parents.symbols[rng_below(random, parents.count)]];
        if (eda->slots[item] >= 0) {
            return item;
        }
    }
    int32_t usable = 0;
    for (int32_t index = 0; index < parents.count; index++) {
        usable += eda->slots[values[parents.symbols[index]]] >= 0;
    }
    int32_t item = -1;
    for (int32_t index = 0, rest = usable > 0 ? 1 + rng_below(random, usable) : 0; rest > 0;) {
        item = values[parents.symbols[index++]];
        rest -= eda->slots[item] >= 0;
    }
    return item;
}

static void sample(tree_eda *eda, solution *child) {
    for (int32_t item = 0; item < eda->items; item++) {
        eda->unused[item] = eda->slots[item] = item;
    }
    child->length = eda->items;
    for (int32_t rank = 0, left = eda->items; left > 0; rank++) {
        int32_t position = eda->visit[rank];
        int32_t link = eda->link[position];
        symbol_list parents = {eda->by_value + link * eda->size, eda->size};
        if (link != position) {
            const int32_t *span =
                eda->value_starts + link * (eda->items + 1) + child->symbols[link];
            parents = (symbol_list){parents.symbols + span[0], span[1] - span[0]};
        }
        int32_t item = draw_from(eda, eda->values + position * eda->size, parents);
        item = item >= 0 ? item : eda->unused[rng_below(eda->context->random, left)];
        child->symbols[position] = item;
        int32_t last = eda->unused[--left];
        eda->unused[eda->slots[item]] = last;
        eda->slots[last] = eda->slots[item];
        eda->slots[item] = -1;
    }
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    tree_eda *eda = state;
    const population *children = &eda->brood.offspring;
    if (generation_complete(&eda->brood)) {
        for (int32_t child = 0; child < children->count; child++) {
            place_child(eda, &children->members[child], children->costs[child]);
        }
        generation_begin(&eda->brood, eda->size);
        select_parents(eda);
        grow_tree(eda);
    }
    if (eda->group.count == 0) {
        return generation_seed(&eda->brood, eda->context, proposed);
    }
    sample(eda, &proposed->candidate);
    return generation_issue(&eda->brood, proposed);
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    arena *memory = context->memory;
    int32_t items = context->space->symbols;
    int32_t size = option_or(context->options[POPULATION], MEMBERS_PER_ITEM * items);
    hmmeda_status status = population_check_size("dt-eda", size, items, MAX_ITEMS, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    tree_eda draft = {.brood = generation_create(size, items, NULL, memory),
                      .context = context,
                      .items = items,
                      .size = size,
                      .group = population_create(size, items, memory),
                      .values = ARENA_ARRAY(memory, items * size, int32_t),
                      .by_value = ARENA_ARRAY(memory, items * size, int32_t),
                      .value_starts = ARENA_ARRAY(memory, items * (items + 1), int32_t),
                      .order_scores = ARENA_ARRAY(memory, items, double),
                      .visit = ARENA_ARRAY(memory, items, int32_t),
                      .link = ARENA_ARRAY(memory, items, int32_t),
                      .link_strength = ARENA_ARRAY(memory, items, double),
                      .count_gains = ARENA_ARRAY(memory, size, double),
                      .pair_counts = ARENA_ARRAY(memory, items * items, int32_t),
                      .unused = ARENA_ARRAY(memory, items, int32_t),
                      .slots = ARENA_ARRAY(memory, items, int32_t)};
    *state = arena_copy(memory, &draft, 1, sizeof draft);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int32_t position = 0; position < items; position++) {
        draft.visit[position] = position;
    }
    for (int32_t count = 1; count < size; count++) {
        draft.count_gains[count] = (count + 1) * log(count + 1) - count * log(count);
    }
    return HMMEDA_OK;
}

const algorithm dt_eda_algorithm = {
    .info = {.name = "dt-eda",
             .summary = "samples a tree of dependencies between positions",
             .spaces = SERVES_PERMUTATIONS,
             .options = options,
             .option_count = COUNT_OF(options)},
    .create = create,
    .propose = propose,
    .observe = generation_observe,
    .wanted = generation_wanted,
};
