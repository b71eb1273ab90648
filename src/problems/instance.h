/* Problems that are read from instance files. A new one is a source that defines an
 * instance_format, and a row of the table in load.c. */
#ifndef HMMEDA_PROBLEMS_INSTANCE_H
#define HMMEDA_PROBLEMS_INSTANCE_H

#include "problems/matrix.h"
#include "problems/problem.h"
#include "problems/scanner.h"

enum { MAX_INSTANCE_ITEMS = 100000, MAX_MATRIX_ITEMS = 10000 };

/* What a reader is given, and what it finds out besides the problem's own fields. */
typedef struct instance_reading {
    scanner input;
    size_t wanted; /* which of the file's instances, from 1 */
    arena scratch; /* released after reading */
    size_t items;
    unsigned flags; /* of the permutation space */
    digest content; /* of the numbers, so that layout and comments do not count */
    word name;      /* empty: the file's name */
} instance_reading;

/* What stands at the top of a file, which tells the formats apart. */
typedef struct instance_outline {
    bool keywords;       /* TSPLIB's stand before the first number */
    size_t header_count; /* how many numbers the first line of numbers holds */
    double size;         /* the first of them */
    size_t numbers;      /* how many follow it in the file; counted only without keywords */
} instance_outline;

typedef enum solution_layout {
    SOLUTION_LIST,  /* the items alone */
    SOLUTION_TOUR,  /* TSPLIB's TOUR file */
    SOLUTION_COSTED /* QAPLIB's .sln: the size, the cost, the items */
} solution_layout;

typedef struct instance_format {
    const char *kind;
    bool maximize;
    solution_layout solutions;
    bool (*recognizes)(const instance_outline *outline);
    /* Sets the problem's `objective` and `data`, in its arena. */
    hmmeda_status (*read)(instance_reading *reading, hmmeda_problem *problem);
} instance_format;

extern const instance_format tsp_format, qap_format, flowshop_format, lop_format;

/* Reads a size n, then `count` n x n matrices into scratch memory, and nothing more. */
hmmeda_status instance_read_matrices(instance_reading *reading, size_t count, matrix *cells);
bool instance_holds_matrices(const instance_outline *outline, size_t count);

#endif
