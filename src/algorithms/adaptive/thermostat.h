/* Steers the temperature by how far accepted moves climb, so that no scale of costs is assumed. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_THERMOSTAT_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_THERMOSTAT_H

#include "support/random.h"

enum { EXPONENTIAL_STEPS = 256 };

/* The typical size of a stream of numbers: a mean in which no outlier counts for much. */
typedef struct typical_size {
    double size; /* 0 before any */
    uint64_t samples;
} typical_size;

/* Ignores zero, infinity and NaN. */
void typical_size_add(typical_size *typical, double value);

typedef struct thermostat {
    double temperature;
    typical_size scale; /* of the changes that random moves make */

    double wanted_climb; /* for each move drawn, in units of the scale; 0 freezes */
    double highest_rate; /* of climbs among draws; it binds where penalties inflate the scale */
    double gain;

    double climb_push;
    double rate_push;
    float exponentials[EXPONENTIAL_STEPS];
} thermostat;

void thermostat_init(thermostat *heat);
/* Of `draws` moves, `climbs` were accepted though they raised the cost, by `height` in all. */
void thermostat_record(thermostat *heat, double draws, double climbs, double height);

/* A standard exponential variate from random bits: coarse, but cheap. */
static inline float thermostat_exponential(const thermostat *heat, uint64_t bits) {
    return heat->exponentials[bits % EXPONENTIAL_STEPS];
}

/* The most by which the next move may raise the cost: Metropolis's rule, drawn in advance. */
static inline double thermostat_allowance(const thermostat *heat, rng *random) {
    return heat->temperature * thermostat_exponential(heat, rng_next(random));
}

#endif
