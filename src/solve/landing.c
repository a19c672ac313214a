#include "solve/landing.h"

#include <math.h>

#include "analysis/matrix.h"
#include "analysis/stability.h"
#include "base/portable.h"

#define SAME_STATE 1e-12
#define SAME_SLOPE 1e-9
#define REPELS 1.01
/* In e-folds along the iterations that the host looks ahead. */
#define SURELY_REPELLED 30
#define SURELY_DRAWN_IN (-5)

enum { LOOK_AHEAD = 256, PIECES_SEEN = 32 };

/* An orbit as the host takes it on, without its noise. */
typedef struct {
    const model *model;
    point at;
    double jacobian[MAX_ENTRIES], next[MAX_MATRIX_DIM];
} walker;

static void walk_to(walker *w, const double *state) {
    point_start_at(&w->at, w->model, state);
    model_jacobian(w->model, &w->at, w->jacobian, w->next);
}

static bool is_at(const model *m, const double *a, const double *b) {
    double apart[MAX_MATRIX_DIM];
    for (int i = 0; i < m->dimension; i++)
        apart[i] = a[i] - b[i];
    model_wrap(m, apart);
    return matrix_norm(m->dimension, apart) <= SAME_STATE * matrix_norm(m->dimension, a);
}

/* The largest is a power of 2, so no rounding brings in fresh digits. */
static bool shifts_digits(const multiplier_list *found) {
    int exponent = 0;
    const double fraction = frexp(fabs(*found->real) * (1 + SAME_SLOPE), &exponent);
    return *found->imaginary == 0 && fraction < 0.5 + SAME_SLOPE && exponent > 1;
}

/* A saddle can be reached along a line that the map keeps, such as an axis. It counts only if it
 * shifts the digits. */
static landing land_on_cycle(walker *w, const point *p, int period) {
    const int n = w->model->dimension;
    double monodromy[MAX_ENTRIES];
    multiplier_list found;
    matrix_identity(n, monodromy);
    for (int k = 0; k < period; k++, walk_to(w, w->next)) {
        if (is_at(w->model, w->at.start, p->start))
            return LANDING_NATURAL;
        matrix_multiply(n, n, w->jacobian, monodromy, monodromy);
    }
    stability_of_cycle(n, monodromy, NAN, &found);
    const double least = stability_modulus(&found, n - 1);
    return least > REPELS || shifts_digits(&found) ? LANDING_ROUNDED
           : least > 1 + SAME_SLOPE                ? LANDING_PASSING
                                                   : LANDING_NATURAL;
}

/* Variable i stands still whatever the others do, and its neighbours leave it. */
static bool is_stranded(walker *w, int i) {
    const int n = w->model->dimension;
    double growth = 0;
    for (int k = 0; k < LOOK_AHEAD && growth > SURELY_DRAWN_IN; k++, walk_to(w, w->next)) {
        if (w->next[i] != w->at.start[i] || w->jacobian[i * n + i] == 0 ||
            !matrix_row_is_uncoupled(n, w->jacobian, i))
            return false;
        growth += same_log(fabs(w->jacobian[i * n + i]));
        if (growth > SURELY_REPELLED)
            return true;
    }
    return false;
}

/* Coupled tent maps run out of digits together, and then live on their rounding errors, which are
 * far from random. Such a map is made of straight pieces that shift the digits in any order. */
static bool only_shifts(walker *w) {
    const int n = w->model->dimension;
    double first[MAX_ENTRIES], product[MAX_ENTRIES];
    multiplier_list found;
    memcpy(first, w->jacobian, (size_t)(n * n) * sizeof *first);
    matrix_identity(n, product);
    for (int k = 0; k < PIECES_SEEN; k++, walk_to(w, w->next)) {
        for (int e = 0; e < n * n; e++)
            if (fabs(w->jacobian[e]) != fabs(first[e]))
                return false;
        matrix_multiply(n, n, w->jacobian, product, product);
        stability_of_cycle(n, product, NAN, &found);
        if (!shifts_digits(&found))
            return false;
    }
    return true;
}

/* Whether variable i is 0 or equals an earlier one, which it did not at the start. */
static bool is_tied(const double *state, const double *start, int i) {
    bool tied = state[i] == 0 && start[i] != 0;
    for (int k = 0; k < i; k++)
        tied = tied || (state[i] == state[k] && start[i] != start[k]);
    return tied;
}

static int count_free(const model *m, const point *p, const double *state) {
    int count = 0;
    for (int i = 0; i < m->dimension; i++)
        count += !is_tied(state, p->start, i);
    return count;
}

/* It stays where variables have died out or synchronised, but more directions are stretched than
 * that leaves room for. So one of them leads away, however slowly. */
static bool is_confined(walker w, const point *p, int stretched) {
    for (int k = 0; k < PIECES_SEEN; k++, walk_to(&w, w.next))
        if (count_free(w.model, p, w.at.start) >= stretched)
            return false;
    return true;
}

landing landing_of(const model *m, const point *p, const double *state, int period, int stretched) {
    bool suspect = period > 0 || m->has_kinks || count_free(m, p, state) < stretched;
    for (int i = 0; i < m->dimension; i++)
        suspect = suspect || state[i] == 0;
    if (!suspect || m->dimension > MAX_MATRIX_DIM || m->drifts)
        return LANDING_NATURAL;
    walker end = {.model = m};
    point_copy(m, &end.at, p);
    walk_to(&end, state);
    if (is_confined(end, p, stretched))
        return LANDING_ROUNDED;
    for (int i = 0; i < m->dimension; i++) {
        if (state[i] == p->start[i] || (state[i] != 0 && !m->has_kinks && period == 0))
            continue;
        walker ahead = end;
        if (is_stranded(&ahead, i))
            return LANDING_ROUNDED;
    }
    if (period > 0)
        return land_on_cycle(&end, p, period);
    return m->has_kinks && !point_is_noisy(m, p) && only_shifts(&end) ? LANDING_ROUNDED
                                                                      : LANDING_NATURAL;
}
