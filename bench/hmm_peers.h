/* What hmm.py measures against. */
#ifndef HMMEDA_BENCH_HMM_PEERS_H
#define HMMEDA_BENCH_HMM_PEERS_H

/* GHMM's Baum-Welch on row-major parameters, in place. `weights` may be NULL. 0 on success. */
int ghmm_fit(int states, int symbols, double *initial, double *transitions, double *emissions,
             int count, const int *sequences, const int *lengths, const double *weights,
             int iterations);

/* Runs nothing but single-precision multiply-adds, and returns the number of operations done. */
double multiply_add(long rounds);

#endif
