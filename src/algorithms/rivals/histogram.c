/* Tsutsui's edge and node histogram samplers, EHBSA (2002) and NHBSA (2006). Both count a feature
 * over the population, redraw part or all of a member from the counts, and keep a better child. */
#include "algorithms/population.h"
#include "algorithms/table.h"
#include "support/error.h"

enum { MAX_ITEMS = 5000, BATCH = 8 };
enum { POPULATION, BIAS, CUTS, NO_TEMPLATE };

static const uint64_t no_rival = UINT64_MAX; /* the ticket of a random proposal */

/* clang-format off */
#define HISTOGRAM_OPTIONS(population, bias, cuts) {                                                \
    [POPULATION] = {"population", HMMEDA_OPTION_INTEGER, 2, POPULATION_MAX_MEMBERS, NULL,          \
                    (population), "members that the histogram counts"},                            \
    [BIAS] = {"bias", HMMEDA_OPTION_REAL, 1e-9, 1e3, NULL, (bias),                                 \
              "weight spread evenly over the histogram, as a share of its counts"},                \
    [CUTS] = {"cuts", HMMEDA_OPTION_INTEGER, 2, 100, NULL, (cuts),                                 \
              "arcs that the template is cut into; one is redrawn"},                               \
    [NO_TEMPLATE] = {"no-template", HMMEDA_OPTION_FLAG, 0, 1, NULL, "false",                       \
                     "draw whole solutions instead of part of a member"}}
/* clang-format on */

static const hmmeda_option_info edge_options[] = HISTOGRAM_OPTIONS("60", "0.005", "3");
static const hmmeda_option_info node_options[] = HISTOGRAM_OPTIONS("100", "0.0002", "5");

typedef struct histogram {
    const algorithm_context *context;
    bool edges; /* a row is the previous item; else it is the position */
    int32_t items;
    population group;
    int32_t *counts; /* a row of `items` for each item or position */
    double floor;    /* added to every count */
    int32_t *places; /* the positions to redraw come first */
    int32_t *unused; /* the items that they still have to take */
} histogram;

static void tally(histogram *model, const int32_t *symbols, int32_t step) {
    int32_t items = model->items;
    bool both_ways = model->edges && (model->context->space->flags & HMMEDA_REVERSIBLE) != 0;
    for (int32_t position = 0, previous = symbols[items - 1]; position < items; position++) {
        int32_t item = symbols[position];
        model->counts[(model->edges ? previous : position) * items + item] += step;
        if (both_ways) {
            model->counts[item * items + previous] += step;
        }
        previous = item;
    }
}

/* Roulette selection; the item leaves `unused`. */
static int32_t draw_item(histogram *model, int32_t row, int32_t left) {
    const int32_t *counts = model->counts + row * model->items;
    int32_t *unused = model->unused;
    int32_t total = 0;
    for (int32_t index = 0; index < left; index++) {
        total += counts[unused[index]];
    }
    rng *random = model->context->random;
    double point = rng_unit(random) * (total + left * model->floor);
    int32_t chosen = 0;
    if (point < total) {
        for (int32_t rest = (int32_t)point; (rest -= counts[unused[chosen]]) >= 0;) {
            chosen++;
        }
    } else {
        chosen = rng_below(random, left);
    }
    int32_t item = unused[chosen];
    unused[chosen] = unused[left - 1];
    return item;
}

/* The length of an arc between distinct random cuts of the ring: from one cut, the distance to the
 * nearest of the others. An arc of one item cannot change, so at least two are redrawn. */
static int32_t draw_arc(const histogram *model) {
    int32_t other_cuts = (int32_t)model->context->options[CUTS] - 1;
    int32_t length = 1;
    while (rng_below(model->context->random, model->items - length) >= other_cuts) {
        length++;
    }
    return length < 2 && model->items > 1 ? 2 : length;
}

/* Edges are drawn along an arc, and positions scattered in a random order. */
static void choose_places(histogram *model, int32_t count) {
    rng *random = model->context->random;
    int32_t *places = model->places;
    int32_t start = rng_below(random, model->items);
    for (int32_t index = 0; index < count; index++) {
        if (model->edges) {
            places[index] = start + index - (start + index < model->items ? 0 : model->items);
        } else {
            int32_t *drawn = &places[index + rng_below(random, model->items - index)];
            int32_t place = *drawn;
            *drawn = places[index];
            places[index] = place;
        }
    }
}

static void redraw(histogram *model, int32_t *symbols, int32_t count) {
    choose_places(model, count);
    for (int32_t index = 0; index < count; index++) {
        model->unused[index] = symbols[model->places[index]];
    }
    int32_t done = 0;
    if (model->edges && count == model->items) {
        /* A whole ring starts from a uniform item: the one at the random first place. */
        model->unused[done++] = model->unused[count - 1];
    }
    for (; done < count; done++) {
        int32_t place = model->places[done];
        int32_t row = model->edges ? symbols[(place > 0 ? place : model->items) - 1] : place;
        symbols[place] = draw_item(model, row, count - done);
    }
}

static hmmeda_status propose(void *state, proposal *proposed, hmmeda_error *error) {
    (void)error;
    histogram *model = state;
    if (model->group.count < model->group.capacity) {
        proposed->ticket = no_rival;
        return propose_random(model->context, proposed);
    }
    int32_t rival = rng_below(model->context->random, model->group.count);
    proposed->ticket = (uint64_t)rival;
    solution_copy(&proposed->candidate, &model->group.members[rival]);
    redraw(model, proposed->candidate.symbols,
           model->context->options[NO_TEMPLATE] != 0 ? model->items : draw_arc(model));
    return HMMEDA_OK;
}

static void observe(void *state, const observation *observed) {
    histogram *model = state;
    population *group = &model->group;
    double cost = observed_cost(observed);
    int32_t rival = group->count;
    if (group->count < group->capacity) {
        group->count++;
    } else {
        bool is_child = observed->source != OBSERVED_OUTSIDER && observed->ticket != no_rival;
        rival = is_child ? (int32_t)observed->ticket : population_worst(group);
        if (cost >= group->costs[rival]) {
            return;
        }
        tally(model, group->members[rival].symbols, -1);
    }
    population_put(group, rival, &observed->candidate, cost);
    tally(model, observed->candidate.symbols, 1);
}

static hmmeda_status create(const algorithm_context *context, bool edges, void **state,
                            hmmeda_error *error) {
    arena *memory = context->memory;
    int32_t items = context->space->symbols;
    int32_t size = (int32_t)context->options[POPULATION];
    hmmeda_status status =
        population_check_size(edges ? "ehbsa" : "nhbsa", size, items, MAX_ITEMS, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    bool both_ways = edges && (context->space->flags & HMMEDA_REVERSIBLE) != 0;
    double mean_count = (both_ways ? 2.0 : 1.0) * size / fmax(1, items - edges);
    histogram draft = {.context = context,
                       .edges = edges,
                       .items = items,
                       .group = population_create(size, items, memory),
                       .counts = ARENA_ARRAY(memory, items * items, int32_t),
                       .floor = context->options[BIAS] * mean_count,
                       .places = ARENA_ARRAY(memory, items, int32_t),
                       .unused = ARENA_ARRAY(memory, items, int32_t)};
    *state = arena_copy(memory, &draft, 1, sizeof draft);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int32_t place = 0; place < items; place++) {
        draft.places[place] = place;
    }
    return HMMEDA_OK;
}

static hmmeda_status create_edges(const algorithm_context *context, void **state,
                                  hmmeda_error *error) {
    return create(context, true, state, error);
}

static hmmeda_status create_nodes(const algorithm_context *context, void **state,
                                  hmmeda_error *error) {
    return create(context, false, state, error);
}

const algorithm ehbsa_algorithm = {
    .info = {.name = "ehbsa",
             .summary = "samples a histogram of which items are neighbours",
             .spaces = SERVES_PERMUTATIONS,
             .options = edge_options,
             .option_count = COUNT_OF(edge_options)},
    .default_batch = BATCH,
    .create = create_edges,
    .propose = propose,
    .observe = observe,
};

const algorithm nhbsa_algorithm = {
    .info = {.name = "nhbsa",
             .summary = "samples a histogram of which item stands where",
             .spaces = SERVES_PERMUTATIONS,
             .options = node_options,
             .option_count = COUNT_OF(node_options)},
    .default_batch = BATCH,
    .create = create_nodes,
    .propose = propose,
    .observe = observe,
};
