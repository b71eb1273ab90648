#include "algorithms/table.h"

static const algorithm *const algorithms[] = {
    &random_algorithm,
};

const algorithm *algorithm_at(size_t index) {
    return index < COUNT_OF(algorithms) ? algorithms[index] : NULL;
}

const hmmeda_algorithm_info *hmmeda_algorithm_at(size_t index) {
    const algorithm *found = algorithm_at(index);
    return found != NULL ? &found->info : NULL;
}
