/* The matmul's early stages. Compiled for each instruction set, with ENTRY as the list's name and
 * without the compiler's vectoriser, so that each stage is what it says. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "bench/isa.h"
#include "kernels/math/matmul.h"

static void plain(int dimension, size_t stride, size_t from, size_t to, const double *a,
                  const double *b, double *c) {
    const size_t n = (size_t)dimension;
    for (size_t i = from; i < to; i++)
        for (size_t row = 0; row < n; row++)
            for (size_t column = 0; column < n; column++) {
                double sum = 0;
                for (size_t k = 0; k < n; k++)
                    sum = fma(a[(row * n + k) * stride + i], b[(k * n + column) * stride + i], sum);
                c[(row * n + column) * stride + i] = sum;
            }
}

/* The loop over the matrices goes innermost, where it walks through memory in order. */
static void reordered(int dimension, size_t stride, size_t from, size_t to, const double *a,
                      const double *b, double *c) {
    enum { BLOCK = 256 };
    const size_t n = (size_t)dimension;
    for (size_t first = from; first < to; first += BLOCK)
        for (size_t e = 0; e < n * n; e++)
            for (size_t k = 0; k < n; k++) {
                const double *left = a + (e - e % n + k) * stride;
                const double *right = b + (k * n + e % n) * stride;
                double *sum = c + e * stride;
                for (size_t i = first; i < size_min(first + BLOCK, to); i++)
                    sum[i] = fma(left[i], right[i], k > 0 ? sum[i] : 0);
            }
}

static void simd(int n, size_t stride, size_t from, size_t to, const double *a, const double *b,
                 double *c) {
    for (size_t i = from; n >= 2 && n <= MAX_MATRIX_DIM && i < to; i += LANES)
        matmul_columns(n, 0, n, (long long)stride, a + i, b + i, c + i);
}

/* Past the caches, as the tuned matmul writes. memcpy does so only from some size on. */
static void copy(int n, size_t stride, size_t from, size_t to, const double *a, const double *b,
                 double *c) {
    (void)n, (void)stride, (void)b;
#if defined(STREAM)
    for (size_t i = from; i < to; i += LANES)
        STREAM(c + i, load(a + i));
    STREAM_FENCE();
#else
    memcpy(c + from, a + from, (to - from) * sizeof *c);
#endif
}

cpu_matmul_fn *const ENTRY[LOOPS_COUNT] = {plain, reordered, simd, copy};
