/* Results must have the same bits on every machine. So this cannot be LAPACK, and it rounds only in
 * + - * / and sqrt: frexp and ldexp serve for exact scalings by powers of two. */
#include "analysis/eigenvalues.h"

#include <float.h>
#include <math.h>

#include "kernels/job.h"

enum { MAX_SWEEPS = 1000, MAX_STEPS = 300, EXCEPTIONAL_EVERY = 10 };

typedef double square[MAX_DIM][MAX_DIM];

/* Of (a b; c d). With p = (a - d)/2 and z = p +- sqrt(p^2 + bc), real roots are a + bc/z and
 * d - bc/z. The sign is that of p, so z does not cancel and a small root keeps its digits. */
static void solve_pair(double a, double b, double c, double d, double *re, double *im) {
    const double p = (a - d) / 2, discriminant = p * p + b * c, root = sqrt(fabs(discriminant));
    if (discriminant < 0) {
        re[0] = re[1] = (a + d) / 2;
        im[0] = root;
        im[1] = -root;
        return;
    }
    const double z = p + copysign(root, p), offset = z != 0 ? b * c / z : 0;
    re[0] = a + offset;
    re[1] = d - offset;
    im[0] = im[1] = 0;
}

/* Gives row i and column i of D^-1 A D equal sums, and returns the factor by which d[i] moved. Its
 * power of two goes into A. Its fraction stays in d: rounding that away at each turn would leave a
 * chain of variables far from balance. */
static double balance_variable(int n, square a, double *d, int i) {
    double row = DBL_MIN, column = DBL_MIN;
    for (int j = 0; j < n; j++)
        if (j != i) {
            row += fabs(a[i][j]) / (2 * MAX_DIM) * d[j]; /* neither sum can overflow */
            column += fabs(a[j][i]) / (2 * MAX_DIM) / d[j];
        }
    const double scale = sqrt(row) / sqrt(column), moved = scale / d[i];
    int power;
    d[i] = frexp(scale, &power);
    for (int j = 0; j < n && power != 0; j++)
        if (j != i) {
            a[i][j] = ldexp(a[i][j], -power);
            a[j][i] = ldexp(a[j][i], power);
        }
    return moved;
}

static void balance(int n, square a) {
    double d[MAX_DIM];
    for (int i = 0; i < n; i++)
        d[i] = 0.75;
    bool moving = n > 1;
    for (int sweep = 0; moving && sweep < MAX_SWEEPS; sweep++) {
        moving = false;
        for (int i = 0; i < n; i++)
            moving |= fabs(balance_variable(n, a, d, i) - 1) > 0.02;
    }
}

/* Brings the largest entry near 1, and returns the power of two that was taken out. */
static int normalise(int n, square a) {
    double largest = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            largest = fabs(a[i][j]) > largest ? fabs(a[i][j]) : largest;
    int power;
    (void)frexp(largest, &power);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = ldexp(a[i][j], -power);
    return power;
}

/* A = P A P within rows and columns low..high. Householder's P = I - 2 v v^T / v^T v acts on m of
 * them from k on, and turns x into a multiple of (1, 0, ...). */
static void reflect(square a, int low, int high, int k, int m, const double *x) {
    double tail = 0, squares = 0, v[MAX_DIM] = {0};
    for (int i = 1; i < m; i++)
        tail += fabs(x[i]);
    if (tail == 0)
        return;
    for (int i = 0; i < m; i++) {
        v[i] = x[i] / (fabs(x[0]) + tail);
        squares += v[i] * v[i];
    }
    const double length = copysign(sqrt(squares), v[0]);
    v[0] += length;
    const double beta = 1 / (length * v[0]);
    for (int j = low; j <= high; j++) {
        double dot = 0;
        for (int i = 0; i < m; i++)
            dot += v[i] * a[k + i][j];
        for (int i = 0; i < m; i++)
            a[k + i][j] -= beta * dot * v[i];
    }
    for (int j = low; j <= high; j++) {
        double dot = 0;
        for (int i = 0; i < m; i++)
            dot += v[i] * a[j][k + i];
        for (int i = 0; i < m; i++)
            a[j][k + i] -= beta * dot * v[i];
    }
}

/* To Hessenberg form, where no column has more than `depth` entries below the diagonal. */
static void reduce(square a, int low, int high, int depth) {
    for (int k = low + 1; k < high; k++) {
        const int m = high - k + 1 < depth ? high - k + 1 : depth;
        double x[MAX_DIM];
        for (int i = 0; i < m; i++)
            x[i] = a[k + i][k - 1];
        reflect(a, low, high, k, m, x);
        for (int i = 1; i < m; i++)
            a[k + i][k - 1] = 0;
    }
}

/* Reflects by the first column of (H - s0)(H - s1), and chases the bulge out. The shifts s are the
 * eigenvalues of the last 2 x 2 block; exceptional ones break a cycle, as of a permutation. */
static void francis_step(square h, int low, int high, bool exceptional) {
    double re[2], im[2];
    solve_pair(h[high - 1][high - 1], h[high - 1][high], h[high][high - 1], h[high][high], re, im);
    if (exceptional) {
        const double size = fabs(h[high][high - 1]) + fabs(h[high - 1][high - 2]);
        re[0] = h[high][high] + 0.8 * size;
        re[1] = re[0];
        im[0] = 0.6 * size;
    } else if (im[0] == 0) {
        re[0] = re[1]; /* the nearer one twice, as the two may lie between pairs of eigenvalues */
    }
    const double first = h[low][low] - re[0], second = h[low + 1][low + 1] - re[1];
    const double below = h[low + 1][low];
    const double x[3] = {first * first + im[0] * im[0] + below * h[low][low + 1],
                         below * (first + second), below * h[low + 2][low + 1]};
    reflect(h, low, high, low, 3, x);
    reduce(h, low, high, 3);
}

/* The first row of the unreduced block that ends at `high`. An entry is negligible beside its
 * neighbours on the diagonal, which spares small eigenvalues, or else below `least`. */
static int split(square h, int high, double least) {
    for (int k = high; k > 0; k--)
        if (fabs(h[k][k - 1]) <= DBL_EPSILON * (fabs(h[k - 1][k - 1]) + fabs(h[k][k])) + least) {
            h[k][k - 1] = 0;
            return k;
        }
    return 0;
}

static bool iterate(int n, square h, double *re, double *im) {
    for (int high = n - 1, steps = 0; high >= 0;) {
        const bool stalled = steps > 3 * EXCEPTIONAL_EVERY;
        const int low = split(h, high, stalled ? DBL_EPSILON : sqrt(DBL_MIN));
        if (high - low >= 2) {
            if (++steps > MAX_STEPS)
                return false;
            francis_step(h, low, high, steps % EXCEPTIONAL_EVERY == 0);
            continue;
        }
        re[low] = h[low][low];
        im[low] = 0;
        if (low < high)
            solve_pair(h[low][low], h[low][high], h[high][low], h[high][high], re + low, im + low);
        high = low - 1;
        steps = 0;
    }
    return true;
}

/* Of the m rows and columns that `members` lists. */
static bool solve_block(int n, const double *matrix, int m, const int *members, double *re,
                        double *im) {
    square a;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = matrix[members[i] * n + members[j]];
    balance(m, a);
    const int power = normalise(m, a);
    reduce(a, 0, m - 1, m);
    if (!iterate(m, a, re, im))
        return false;
    for (int i = 0; i < m; i++) {
        re[i] = ldexp(re[i], power);
        im[i] = ldexp(im[i], power);
    }
    return true;
}

/* Bit j of reach[i] says that variable i depends on j, however indirectly (Warshall). */
static void find_reach(int n, const double *matrix, variable_set *reach) {
    for (int i = 0; i < n; i++) {
        reach[i] = 1ULL << i;
        for (int j = 0; j < n; j++)
            reach[i] |= matrix[i * n + j] != 0 ? 1ULL << j : 0;
    }
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            reach[i] |= reach[i] >> k & 1U ? reach[k] : 0;
}

/* Variables of the same reach form a diagonal block of a block triangular matrix. The couplings
 * between blocks move no eigenvalue, and could not be balanced. */
static bool solve_blocks(int n, const double *matrix, double *re, double *im) {
    variable_set reach[MAX_DIM];
    find_reach(n, matrix, reach);
    for (int i = 0, found = 0; i < n; i++) {
        int members[MAX_DIM], m = 0;
        for (int j = 0; j < n; j++)
            if (reach[j] == reach[i])
                members[m++] = j;
        if (m == 0 || members[0] != i)
            continue;
        if (!solve_block(n, matrix, m, members, re + found, im + found))
            return false;
        found += m;
    }
    return true;
}

static bool pair_needs_no_scaling(const double *m) {
    const double size = m[0] * m[0] + fabs(m[1] * m[2]) + m[3] * m[3];
    return size > 1e-200 && size < 1e200;
}

bool eigenvalues(int n, const double *matrix, double *real_parts, double *imaginary_parts) {
    for (int i = 0; i < n * n; i++)
        if (!isfinite(matrix[i]))
            return false;
    if (n == 1) {
        real_parts[0] = matrix[0];
        imaginary_parts[0] = 0;
        return true;
    }
    if (n == 2 && pair_needs_no_scaling(matrix)) {
        solve_pair(matrix[0], matrix[1], matrix[2], matrix[3], real_parts, imaginary_parts);
        return true;
    }
    return solve_blocks(n, matrix, real_parts, imaginary_parts);
}
