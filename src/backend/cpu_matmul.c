/* The batched matmul on its own. Compiled once for each instruction set, with ENTRY as its name. */
#include "backend/cpu_kernels.h"
#include "kernels/matmul.h"

FN void multiply(int n, size_t stride, size_t from, size_t to, const double *a, const double *b,
                 double *c) {
    for (size_t i = from; i < to; i += LANES)
        matmul_columns(n, 0, n, (long long)stride, a + i, b + i, c + i);
}

void ENTRY(int n, size_t stride, size_t from, size_t to, const double *a, const double *b,
           double *c) {
    /* A constant n unrolls the loops, which pays while the matrices fit in registers. */
    if (n == 2)
        multiply(2, stride, from, to, a, b, c);
    else if (n == 3)
        multiply(3, stride, from, to, a, b, c);
    else if (n == 4)
        multiply(4, stride, from, to, a, b, c);
    else if (n > 4 && n <= MAX_DIM)
        multiply(n, stride, from, to, a, b, c);
}
