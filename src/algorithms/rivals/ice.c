/* Induced chromosome elements exchanger (Bosman and Thierens, 2001). The genes are a random key
 * for each item, as a fraction of 2^31. Crossover moves blocks of keys that depend on each other.
 */
#include "algorithms/generation.h"
#include "algorithms/rivals/blocks.h"
#include "algorithms/table.h"
#include "support/error.h"

enum { MAX_ITEMS = 500, MEMBERS_PER_ITEM = 10 };
enum { POPULATION, KEEP, RESCALE };

static const hmmeda_option_info options[] = {
    [POPULATION] = {"population", HMMEDA_OPTION_INTEGER, 2, POPULATION_MAX_MEMBERS, NULL, NULL,
                    "members; 10 for each item"},
    [KEEP] = {"keep", HMMEDA_OPTION_REAL, 0, 0.99, NULL, "0.3",
              "share of the members that survive and breed"},
    [RESCALE] = {"rescale", HMMEDA_OPTION_REAL, 0, 1, NULL, "0.1",
                 "chance that a block of keys is squeezed into a random place"},
};

typedef struct exchanger {
    generation brood;
    const algorithm_context *context;
    int32_t items;
    population kept;
    ranked_member *ranking;
    block_partition blocks;
    int32_t *bucket_starts;
} exchanger;

/* Sorts by bucket, then by insertion, which has little left to do. */
static void decode(const exchanger *ice, const int32_t *keys, solution *order) {
    int32_t items = order->length = ice->items;
    int32_t *starts = memset(ice->bucket_starts, 0, (size_t)(items + 1) * sizeof *starts);
    for (int32_t item = 0; item < items; item++) {
        starts[((int64_t)keys[item] * items >> 31) + 1]++;
    }
    for (int32_t bucket = 0; bucket < items; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    for (int32_t item = 0; item < items; item++) {
        order->symbols[starts[(int64_t)keys[item] * items >> 31]++] = item;
    }
    for (int32_t sorted = 1; sorted < items; sorted++) {
        int32_t item = order->symbols[sorted];
        int32_t place = sorted;
        for (; place > 0 && keys[order->symbols[place - 1]] > keys[item]; place--) {
            order->symbols[place] = order->symbols[place - 1];
        }
        order->symbols[place] = item;
    }
}

/* The key at this fraction of one of `items` equal intervals. */
static int32_t key_at(const exchanger *ice, int32_t interval, double fraction) {
    return (int32_t)((interval + fraction) / ice->items * INT32_MAX);
}

static void encode(void *state, const solution *candidate, solution *genes) {
    const exchanger *ice = state;
    genes->length = ice->items;
    for (int32_t position = 0; position < ice->items; position++) {
        genes->symbols[candidate->symbols[position]] =
            key_at(ice, position, rng_unit(ice->context->random));
    }
}

static void rescale(const exchanger *ice, int32_t block, int32_t *keys) {
    rng *random = ice->context->random;
    double least = keys[block];
    double greatest = least;
    for (int32_t item = block; item >= 0; item = ice->blocks.next[item]) {
        least = fmin(least, keys[item]);
        greatest = fmax(greatest, keys[item]);
    }
    int32_t interval = rng_below(random, ice->items);
    for (int32_t item = block; item >= 0; item = ice->blocks.next[item]) {
        keys[item] =
            key_at(ice, interval,
                   least < greatest ? (keys[item] - least) / (greatest - least) : rng_unit(random));
    }
}

static void breed(const exchanger *ice, int32_t *keys) {
    rng *random = ice->context->random;
    const int32_t *parents[2];
    for (int parent = 0; parent < 2; parent++) {
        parents[parent] = ice->kept.members[rng_below(random, ice->kept.count)].symbols;
    }
    for (int32_t block = 0; block < ice->items; block++) {
        if (ice->blocks.sizes[block] == 0) {
            continue;
        }
        const int32_t *parent = parents[rng_below(random, 2)];
        for (int32_t item = block; item >= 0; item = ice->blocks.next[item]) {
            keys[item] = parent[item];
        }
        if (rng_chance(random, ice->context->options[RESCALE])) {
            rescale(ice, block, keys);
        }
    }
}

/* The kept members start the next generation too, so children replace only the rest. */
static void advance(exchanger *ice) {
    population *members = &ice->brood.offspring;
    for (int32_t index = 0; index < members->count; index++) {
        ice->ranking[index] = (ranked_member){members->costs[index], index};
    }
    population_rank(ice->ranking, members->count);
    generation_begin(&ice->brood, members->capacity);
    population *kept = &ice->kept;
    for (kept->count = 0; kept->count < kept->capacity;) {
        ranked_member best = ice->ranking[kept->count];
        population_admit(kept, &members->members[best.index], best.cost);
    }
    for (int32_t index = 0; index < kept->count; index++) {
        population_admit(members, &kept->members[index], kept->costs[index]);
    }
    blocks_learn(&ice->blocks, kept);
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    exchanger *ice = state;
    if (generation_complete(&ice->brood)) {
        advance(ice);
    }
    solution *genes = generation_nurse(&ice->brood, ice->brood.next_ticket);
    genes->length = ice->items;
    if (ice->kept.count > 0) {
        breed(ice, genes->symbols);
    } else {
        for (int32_t item = 0; item < ice->items; item++) {
            genes->symbols[item] = rng_below(ice->context->random, INT32_MAX);
        }
    }
    decode(ice, genes->symbols, &proposed->candidate);
    return generation_issue(&ice->brood, proposed);
}

static hmmeda_status create(const algorithm_context *context, void **state, hmmeda_error *error) {
    arena *memory = context->memory;
    int32_t items = context->space->symbols;
    int32_t size = option_or(context->options[POPULATION], MEMBERS_PER_ITEM * items);
    int32_t kept = (int32_t)fmax(1, context->options[KEEP] * size);
    hmmeda_status status = population_check_size("ice", size, items, MAX_ITEMS, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    exchanger draft = {.brood = generation_create(size, items, encode, memory),
                       .context = context,
                       .items = items,
                       .kept = population_create(kept, items, memory),
                       .ranking = ARENA_ARRAY(memory, size, ranked_member),
                       .blocks = blocks_create(items, memory),
                       .bucket_starts = ARENA_ARRAY(memory, items + 1, int32_t)};
    draft.brood.next_size = size - kept;
    *state = arena_copy(memory, &draft, 1, sizeof draft);
    return memory->failed ? fail_memory(error) : HMMEDA_OK;
}

const algorithm ice_algorithm = {
    .info = {.name = "ice",
             .summary = "crosses random keys in blocks that depend on each other",
             .spaces = SERVES_PERMUTATIONS,
             .options = options,
             .option_count = COUNT_OF(options)},
    .create = create,
    .propose = propose,
    .observe = generation_observe,
    .wanted = generation_wanted,
};
