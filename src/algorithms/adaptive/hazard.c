#include "algorithms/adaptive/hazard.h"

#include <math.h>

/* The prior counts for little: rules are mostly strict, so one feasible use nearly clears. */
static const float prior_weight = 0.01F;

static family hazard_family(const hmmeda_space *space) {
    switch (space->kind) {
    case HMMEDA_SUBSET:
        return FAMILY_ITEMS;
    case HMMEDA_CHOICES:
        return FAMILY_POSITIONS;
    default:
        return family_fits(FAMILY_ARCS, space) ? FAMILY_ARCS : FAMILY_EDGES;
    }
}

void hazard_init(hazard *risks, const hmmeda_space *space, arena *memory) {
    feature_table table = feature_table_of(hazard_family(space), space);
    *risks = (hazard){.space = space,
                      .table = table,
                      .blamed = ARENA_ARRAY(memory, (size_t)table.mask + 1, float),
                      .cleared = ARENA_ARRAY(memory, (size_t)table.mask + 1, float),
                      .listed = {ARENA_ARRAY(memory, feature_room(space), feature), 0},
                      .unknown_risk = 0.25F};
}

static uint32_t cell_of(const hazard *risks, int32_t row, int32_t column) {
    bool turned = risks->table.kind == FAMILY_EDGES && row > column;
    return feature_cell(&risks->table, turned ? column : row, turned ? row : column);
}

static float risk_of(const hazard *risks, uint32_t cell) {
    float blamed = risks->blamed[cell];
    return (blamed + prior_weight * risks->unknown_risk) /
           (blamed + risks->cleared[cell] + prior_weight);
}

float hazard_safety(const hazard *risks, int32_t row, int32_t column) {
    return 1 - risk_of(risks, cell_of(risks, row, column));
}

typedef struct running_safety {
    const hazard *risks;
    float safety;
} running_safety;

static inline void multiply_safety(void *context, int32_t row, int32_t column, float sign) {
    running_safety *running = context;
    if (sign > 0) {
        running->safety *= hazard_safety(running->risks, row, column);
    }
}

float hazard_move_safety(const hazard *risks, const solution *from, const move *change) {
    running_safety running = {risks, 1};
    visit_features(risks->table.kind,
                   (feature_visit){risks->space, from, multiply_safety, &running}, change);
    return running.safety;
}

void hazard_learn(hazard *risks, const solution *parent, const solution *candidate, bool feasible) {
    solution nothing = {NULL, -1};
    feature_list *listed = &risks->listed;
    features_between(risks->table.kind, risks->space, parent != NULL ? parent : &nothing, candidate,
                     listed);
    running_safety running = {risks, 1};
    for (int32_t index = 0; !feasible && index < listed->count; index++) {
        feature one = listed->features[index];
        multiply_safety(&running, one.row, one.column, one.sign);
    }
    /* Some failures have a cause that no feature shows. */
    float failure = 1 - 0.999F * running.safety;
    risks->failures += !feasible;
    for (int32_t index = 0; index < listed->count; index++) {
        feature one = listed->features[index];
        if (one.sign < 0) {
            continue;
        }
        uint32_t cell = cell_of(risks, one.row, one.column);
        float blame = feasible ? 0 : fminf(risk_of(risks, cell) / failure, 1);
        /* Given solutions were chosen for being feasible, so they do not count. */
        if (parent != NULL && risks->blamed[cell] + risks->cleared[cell] == 0) {
            risks->first_tries++;
            risks->first_failures += blame;
        }
        /* Where the blame is spread thin, so is the evidence. */
        float evidence = feasible ? 1 : fmaxf(blame - risk_of(risks, cell), 1e-4F);
        risks->blamed[cell] += evidence * blame;
        risks->cleared[cell] += evidence * (1 - blame);
    }
    risks->unknown_risk = (float)((risks->first_failures + 0.5) / (risks->first_tries + 2));
}
