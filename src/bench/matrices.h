/* Three arrays on one device, larger than its caches, and the ways to multiply them there. */
#pragma once

#include "bench/bench.h"

enum { CACHE_LINE = 8 }; /* doubles */

typedef struct matrices matrices;

/* c = a b for `count` pairs of n x n matrices. A copy moves as many entries from a to c. */
typedef struct matmul_stage matmul_stage;

struct matmul_stage {
    const char *name;
    bool (*run)(const matrices *m, const matmul_stage *self, int n, size_t count, double *seconds,
                failure *why);
    int form;        /* tells apart the stages that share a function */
    bool one_thread; /* on the CPU */
    bool copy;
    bool foreign; /* keeps each matrix in one piece, row-major, and may round in its own way */
};

struct matrices {
    size_t elements;   /* in each array */
    double *a, *b, *c; /* in one allocation, filled by matrices_entry */
    void *own;         /* in place of those, on a device that has no addresses */
    place at;
    int isa;
    const matmul_stage *stages; /* copies come first, and the one in use comes last */
    size_t stage_count;
    bool (*poison)(const matrices *m, failure *why);
    bool (*fetch)(const matrices *m, size_t index, double *entry, failure *why); /* of c */
    void (*release)(matrices *m);
};

/* The caller releases them if they have opened. */
bool matrices_open(const bench *b, device_id device, matrices *m, failure *why);
bool cpu_matrices_open(const bench *b, matrices *m, failure *why);
bool opencl_matrices_open(const bench *b, matrices *m, failure *why);

/* The tuned matmul, for 2 <= n <= MAX_MATRIX_DIM. Element e of matrix i lies at [e * count + i]. */
void cpu_multiply(int isa, int threads, int n, size_t count, const double *a, const double *b,
                  double *c);

/* Checks the stage's answer, and then gives its best time as a row of the table. */
bool matrices_measure(const bench *b, const matrices *m, const matmul_stage *stage, int n,
                      sheet_row *row, failure *why);

#define MATMUL_SIZES 2, 3, 4, 8, 16

/* Scattered over [-1, 1) with all bits in use, so that a change in the order of a sum shows. */
#if defined(__CUDACC__)
__device__
#endif
    static inline double
    matrices_entry(size_t index) {
    const unsigned long long mixed = (index + 1) * 0x9e3779b97f4a7c15ULL;
    return (double)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9ULL >> 11) * 0x1p-52 - 1;
}
