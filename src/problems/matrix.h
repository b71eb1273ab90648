/* An instance's numbers: 32-bit integers until one is a fraction or too large, then doubles. */
#ifndef HMMEDA_PROBLEMS_MATRIX_H
#define HMMEDA_PROBLEMS_MATRIX_H

#include "support/digest.h"
#include "support/memory.h"

/* Exactly one of the arrays is set. */
typedef struct matrix {
    int32_t *narrow;
    double *wide;
    size_t count;
} matrix;

/* These are false if memory runs out. A new matrix is all zero. */
bool matrix_create(matrix *cells, size_t count, arena *memory);
bool matrix_store(matrix *cells, size_t offset, const double *values, size_t count, arena *memory);

/* A copy in doubles, or NULL. */
double *matrix_widened(const matrix *cells, arena *memory);

static inline double matrix_at(const matrix *cells, size_t index) {
    return cells->wide != NULL ? cells->wide[index] : cells->narrow[index];
}

/* As digest_add, but several times faster on large arrays. */
void digest_add_array(digest *sum, const void *bytes, size_t size);
void digest_add_matrix(digest *sum, const matrix *cells);

#endif
