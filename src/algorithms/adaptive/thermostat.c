#include "algorithms/adaptive/thermostat.h"

#include <float.h>
#include <math.h>

#include "support/bounds.h"

static const double outlier_ratio = 4;
static const double size_memory = 100;

void typical_size_add(typical_size *typical, double value) {
    if (value == 0 || !isfinite(value)) {
        return;
    }
    /* The cap leaves room to multiply the size. */
    double size = lesser(fabs(value), DBL_MAX / 0x1p40);
    if (typical->samples++ > 0) {
        size = lesser(size, outlier_ratio * typical->size);
    }
    typical->size += (size - typical->size) / lesser((double)typical->samples, size_memory);
}

void thermostat_init(thermostat *heat) {
    *heat = (thermostat){0};
    for (int step = 0; step < EXPONENTIAL_STEPS; step++) {
        heat->exponentials[step] = (float)-log((step + 0.5) / EXPONENTIAL_STEPS);
    }
}

/* Within a half either way, so that one long record cannot overshoot. */
static double push_toward(double wanted, double actual, double gain) {
    return gain * (wanted - actual) / (1 + 2 * gain * (wanted + actual));
}

void thermostat_record(thermostat *heat, double draws, double climbs, double height) {
    double scale = heat->scale.size;
    if (heat->temperature == 0 || heat->wanted_climb == 0) {
        heat->temperature = scale * sqrt(heat->wanted_climb);
        return;
    }
    double wanted = heat->wanted_climb * draws * lesser(scale / heat->temperature, 1e100);
    heat->climb_push += push_toward(wanted, height / heat->temperature, heat->gain);
    heat->rate_push += push_toward(heat->highest_rate * draws, climbs, heat->gain);
    /* The colder demand rules. The other keeps some slack, so that chance alone does not cool. */
    double push = lesser(heat->climb_push, heat->rate_push);
    heat->climb_push = lesser(heat->climb_push - push, 1);
    heat->rate_push = lesser(heat->rate_push - push, 1);
    heat->temperature = lesser(heat->temperature * (1 + push), scale);
}
