/* Orthogonal iteration round the cycle, A_i Q_i = Q_(i+1) R_i, draws the leading columns of Q into
 * the directions that grow most. Wherever two eigenvalues differ widely in size it converges within
 * a few laps, and the problem falls into blocks. Those of one block are alike, and may be
 * multiplied. */
#include "analysis/product.h"

#include <math.h>
#include <stddef.h>

#include "analysis/eigenvalues.h"
#include "analysis/matrix.h"

#define DECOUPLED 1e-12

enum { LAPS = 6 };

static void rotate_pair(double *a, double *b, double cosine, double sine) {
    const double first = *a;
    *a = cosine * first + sine * *b, *b = cosine * *b - sine * first;
}

/* Leaves R in the place of a = Q R. */
static void triangularise(int n, double *a, double *q) {
    matrix_identity(n, q);
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i < n; i++) {
            const double length = matrix_norm(2, (const double[]){a[k * n + k], a[i * n + k]});
            const double cosine = a[k * n + k] / length, sine = a[i * n + k] / length;
            for (int j = 0; length > 0 && j < n; j++) {
                rotate_pair(&a[k * n + j], &a[i * n + j], cosine, sine);
                rotate_pair(&q[j * n + k], &q[j * n + i], cosine, sine);
            }
        }
}

/* Leaves each R in its matrix's place, and gives the W for which the product is similar to W R ...
 * R. */
static void iterate(int n, int count, double *matrices, double *w) {
    double q[MAX_ENTRIES], first[MAX_ENTRIES], work[MAX_ENTRIES] = {0};
    for (int e = 0; e < n * n; e++) /* in no invariant subspace */
        work[e] = 1 / (1.618 + e) + (e % (n + 1) == 0);
    triangularise(n, work, q);
    for (int lap = 1; lap <= LAPS; lap++) {
        matrix_transpose(n, q, first);
        for (int i = 0; i < count; i++) {
            double *own = matrices + (ptrdiff_t)i * n * n, *r = lap < LAPS ? work : own;
            matrix_multiply(n, n, own, q, r);
            triangularise(n, r, q);
        }
    }
    matrix_multiply(n, n, first, q, w);
}

static bool splits_before(int n, const double *w, int k) {
    for (int i = k; i < n; i++)
        for (int j = 0; j < k; j++)
            if (!(fabs(w[i * n + j]) < DECOUPLED))
                return false;
    return true;
}

static void take_block(int n, const double *a, int from, int size, double *block) {
    for (int e = 0; e < size * size; e++)
        block[e] = a[(from + e / size) * n + from + e % size];
}

void product_eigenvalues(int n, int count, double *matrices, multiplier_list *out) {
    double w[MAX_ENTRIES], whole[MAX_ENTRIES], block[MAX_ENTRIES];
    iterate(n, count, matrices, w);
    for (int from = 0, end = 1; end <= n; end++) {
        const int size = end - from;
        if (end < n && !splits_before(n, w, end))
            continue;
        matrix_identity(size, whole);
        for (int i = 0; i <= count; i++) {
            take_block(n, i < count ? matrices + (ptrdiff_t)i * n * n : w, from, size, block);
            matrix_multiply(size, size, block, whole, whole);
        }
        if (!eigenvalues(size, whole, out->real + from, out->imaginary + from)) {
            stability_unknown(n, out);
            return;
        }
        from = end;
    }
    stability_sort_multipliers(n, out);
}
