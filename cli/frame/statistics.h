/* Summaries of samples, and rank tests between them. */
#ifndef HMMEDA_CLI_STATISTICS_H
#define HMMEDA_CLI_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

void sort_values(double *values, size_t count);
/* Interpolates between sorted values, as NumPy does by default. */
double quantile(const double *sorted, size_t count, double share);
double mean_of(const double *values, size_t count);
/* The sample standard deviation; 0 for a single value. */
double deviation_of(const double *values, size_t count);

/* The two-sided p-value of Wilcoxon's signed-rank test if the samples are paired, else of his
 * rank-sum (Mann-Whitney) test. It is exact, ties included, up to 50 ranks, and beyond that normal
 * with corrections for ties and continuity. False if memory runs out. */
bool rank_test(const double *first, const double *second, size_t count, bool paired, double *p);

/* Holm's correction of `p[index]` for all the p-values that are not NaN. */
double holm_corrected(const double *p, size_t count, size_t index);

#endif
