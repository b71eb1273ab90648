#include "frame/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT_RANKS = 50 };

/* Also orders structures that start with a double. */
static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_values(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
}

double quantile(const double *sorted, size_t count, double share) {
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    double part = place - (double)below;
    return part == 0 ? sorted[below] : sorted[below] + part * (sorted[below + 1] - sorted[below]);
}

double mean_of(const double *values, size_t count) {
    double offsets = 0;
    for (size_t i = 0; i < count; i++) {
        offsets += values[i] - values[0];
    }
    return values[0] + offsets / (double)count;
}

double deviation_of(const double *values, size_t count) {
    double mean = mean_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
    }
    return count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

/* Both tests ask whether the marked ranks' sum is unusual among all ways to mark them. */
typedef struct ranked {
    double value;
    bool marked;
    size_t rank; /* doubled, so that the mean rank of a tie is whole */
} ranked;

/* Returns the sum of the marked ranks. */
static size_t assign_ranks(ranked *items, size_t count) {
    qsort(items, count, sizeof *items, compare_doubles);
    size_t sum = 0;
    for (size_t start = 0, stop = 0; start < count; start = stop) {
        while (stop < count && items[stop].value == items[start].value) {
            stop++;
        }
        for (size_t i = start; i < stop; i++) {
            items[i].rank = start + stop + 1;
            sum += items[i].marked ? items[i].rank : 0;
        }
    }
    return sum;
}

/* Pairs may be marked in any number; of two samples, always half the ranks. */
static bool exact_p(const ranked *items, size_t count, size_t observed, bool paired, double *p) {
    size_t width = count * (count + 1) + 1;
    double *ways = calloc((count + 1) * width, sizeof *ways); /* by number marked, then by sum */
    if (ways == NULL) {
        return false;
    }
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t marked = i + 1; marked > 0; marked--) {
            for (size_t sum = items[i].rank; sum < width; sum++) {
                ways[marked * width + sum] += ways[(marked - 1) * width + sum - items[i].rank];
            }
        }
    }
    double centre = (double)(width - 1) / 2;
    double all = 0;
    double extreme = 0;
    for (size_t cell = 0; cell < (count + 1) * width; cell++) {
        if (paired || cell / width == count / 2) {
            all += ways[cell];
            bool as_far = fabs((double)(cell % width) - centre) >= fabs((double)observed - centre);
            extreme += as_far ? ways[cell] : 0;
        }
    }
    free(ways);
    *p = extreme / all;
    return true;
}

static double normal_p(const ranked *items, size_t count, size_t observed, bool paired) {
    double n = (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double offset = (double)items[i].rank - (paired ? 0 : n + 1);
        squares += offset * offset;
    }
    double variance = squares / 4 * (paired ? 1 : n / (n - 1));
    double distance = fabs((double)observed - n * (n + 1) / 2) - 1;
    return distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

bool rank_test(const double *first, const double *second, size_t count, bool paired, double *p) {
    ranked *items = calloc(2 * count, sizeof *items);
    if (items == NULL) {
        return false;
    }
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!paired) {
            items[used++] = (ranked){.value = first[i], .marked = true};
            items[used++] = (ranked){.value = second[i]};
        } else if (first[i] != second[i]) {
            items[used++] =
                (ranked){.value = fabs(first[i] - second[i]), .marked = first[i] > second[i]};
        }
    }
    size_t observed = assign_ranks(items, used);
    bool done = true;
    if (used <= MOST_EXACT_RANKS) {
        done = exact_p(items, used, observed, paired, p);
    } else {
        *p = normal_p(items, used, observed, paired);
    }
    free(items);
    return done;
}

double holm_corrected(const double *p, size_t count, size_t index) {
    double corrected = NAN;
    for (size_t i = 0; i < count; i++) {
        double not_smaller = 0;
        for (size_t j = 0; j < count; j++) {
            not_smaller += p[j] >= p[i];
        }
        if (p[i] <= p[index]) {
            corrected = fmax(corrected, fmin(1, not_smaller * p[i]));
        }
    }
    return corrected;
}
