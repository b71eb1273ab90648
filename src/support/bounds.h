/* Minimum and maximum as one instruction each; fmin and fmax are library calls, for NaN's sake. */
#ifndef HMMEDA_SUPPORT_BOUNDS_H
#define HMMEDA_SUPPORT_BOUNDS_H

static inline double lesser(double one, double other) {
    return one < other ? one : other;
}

static inline double greater(double one, double other) {
    return one > other ? one : other;
}

static inline double clamped(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

#endif
