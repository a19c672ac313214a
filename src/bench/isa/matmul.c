/* The batched matmul on its own. Compiled once for each instruction set, with ENTRY as its name.
 *
 * A batch is 3 n^2 streams through memory, far more than a core's prefetcher follows. So each
 * stream is prefetched by hand, and a large c is written past the caches, which saves reading it
 * first. Both work on whole cache lines. */
#include <stdbool.h>
#include <stdint.h>

#include "bench/isa.h"
#include "kernels/math/matmul.h"

#if defined(STREAM)
enum { LINE_BYTES = 64, LINE = LINE_BYTES / sizeof(double), VECTORS = LINE / LANES };
enum { AHEAD = 2 * LINE, CACHED_BYTES = 4 << 20 };

typedef struct {
    size_t stride;
    size_t ahead;
    bool past_caches;
} access;

/* Prefetches are spread among the FMAs, since a burst of them stalls the core. */
FN void multiply_line(int n, access how, const double *a, const double *b, double *c) {
    real right[VECTORS][MAX_MATRIX_DIM * MAX_MATRIX_DIM], left[VECTORS][MAX_MATRIX_DIM];
    EACH (e, n * n)
        EACH (v, VECTORS)
            right[v][e] = load(b + (size_t)e * how.stride + v * LANES);
    EACH (row, n) {
        EACH (k, n)
            EACH (v, VECTORS)
                left[v][k] = load(a + (size_t)(row * n + k) * how.stride + v * LANES);
        EACH (column, n) {
            const size_t at = (size_t)(row * n + column) * how.stride;
            __builtin_prefetch(a + at + how.ahead, 0, 2);
            __builtin_prefetch(b + at + how.ahead, 0, 2);
            if (!how.past_caches)
                __builtin_prefetch(c + at + how.ahead, 0, 2);
            EACH (v, VECTORS) {
                const real entry = inner(n, left[v], 1, right[v] + column, n);
                if (how.past_caches)
                    STREAM(c + at + v * LANES, entry);
                else
                    store(c + at + v * LANES, entry);
            }
        }
    }
}

/* A constant n unrolls the sums. */
#define EACH_SIZE(X)                                                                               \
    X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define SIZED(n)                                                                                   \
    static void multiply_line_##n(const access *how, const double *a, const double *b,             \
                                  double *c) {                                                     \
        multiply_line(n, *how, a, b, c);                                                           \
    }
#define LISTED(n) [n] = multiply_line_##n,

EACH_SIZE(SIZED)

/* Gives the first matrix that it has left undone. */
static size_t multiply_lines(int n, size_t stride, size_t from, size_t to, const double *a,
                             const double *b, double *c) {
    typedef void sized(const access *, const double *, const double *, double *);
    static sized *const by_size[MAX_MATRIX_DIM + 1] = {EACH_SIZE(LISTED)};
    access how = {.stride = stride,
                  .past_caches = stride % LINE == 0 && (uintptr_t)(c + from) % LINE_BYTES == 0 &&
                                 stride * (size_t)(n * n) * sizeof *c > CACHED_BYTES};
    for (; from + LINE <= to; from += LINE) {
        how.ahead = from + AHEAD < stride ? AHEAD : 0;
        by_size[n](&how, a + from, b + from, c + from);
    }
    if (how.past_caches)
        STREAM_FENCE();
    return from;
}
#endif

void ENTRY(int n, size_t stride, size_t from, size_t to, const double *a, const double *b,
           double *c) {
    if (n < 2 || n > MAX_MATRIX_DIM)
        return;
#if defined(STREAM)
    from = multiply_lines(n, stride, from, to, a, b, c);
#endif
    for (size_t i = from; i < to; i += LANES)
        matmul_columns(n, 0, n, (long long)stride, a + i, b + i, c + i);
}
