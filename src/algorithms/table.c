#include "algorithms/table.h"

static const algorithm *const algorithms[] = {
    &adaptive_algorithm, &hmm_eda_algorithm, &ga_algorithm,  &pbil_algorithm,   &ehbsa_algorithm,
    &nhbsa_algorithm,    &dt_eda_algorithm,  &ice_algorithm, &anneal_algorithm, &random_algorithm,
};

const algorithm *algorithm_at(size_t index) {
    return index < COUNT_OF(algorithms) ? algorithms[index] : NULL;
}

const hmmeda_algorithm_info *hmmeda_algorithm_at(size_t index) {
    const algorithm *found = algorithm_at(index);
    return found != NULL ? &found->info : NULL;
}
