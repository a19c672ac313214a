#include "study/follow/roots.h"

#include <math.h>
#include <stdlib.h>

#include "study/follow/newton.h"

#define ROOT_PRECISION 1e-12 /* along the arc */
#define NOISY_ROOT 1e-9      /* within this a function may stop shrinking */
#define WIDEST_STENCIL 5e-4

enum { MOST_ROUNDS = 60, MOST_STENCILS = 10, SECANT_ROUNDS = 8 };

static solution *probe(const problem *p, const solution *a, double s) {
    solution *row = solution_ahead(p, a, s);
    if (row &&
        newton_correct(p, row,
                       (correction){ACROSS_THE_ARC, FINE_PRECISION, a->reach / 4 + 1e-6, false, 0}))
        return row;
    free(row);
    return NULL;
}

typedef struct {
    double s, value;
} sample;

typedef struct {
    sample ends[2];
} bracket;

static bracket whole_step(const step_function *f) {
    return (bracket){{{0, f->value(f, f->a)}, {f->a->reach, f->value(f, f->b)}}};
}

static void narrow(bracket *b, sample x) {
    if (x.s > b->ends[0].s && x.s < b->ends[1].s)
        b->ends[(x.value < 0) != (b->ends[0].value < 0)] = x;
}

/* The middle of the bracket, where the secant leaves that. */
static double secant(const bracket *b, sample x, sample y) {
    const double s = x.s - x.value * (y.s - x.s) / (y.value - x.value);
    return s >= b->ends[0].s && s <= b->ends[1].s ? s : (b->ends[0].s + b->ends[1].s) / 2;
}

mark roots_find(const problem *p, const step_function *f) {
    bracket b = whole_step(f);
    sample last = b.ends[fabs(b.ends[1].value) < fabs(b.ends[0].value)];
    mark found = {NULL, secant(&b, b.ends[0], b.ends[1])};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        free(found.row);
        if (!(found.row = probe(p, f->a, found.s)))
            return found;
        const sample x = {found.s, f->value(f, found.row)};
        narrow(&b, x);
        const bool halves = round >= SECANT_ROUNDS && round % 3 > 0;
        const double next = halves ? (b.ends[0].s + b.ends[1].s) / 2 : secant(&b, last, x);
        const double move = fabs(next - x.s);
        if (x.value == 0 || move <= ROOT_PRECISION ||
            (move <= NOISY_ROOT && fabs(x.value) >= fabs(last.value)))
            return found;
        last = x, found.s = next;
    }
    return found;
}

static const double offsets[STENCIL] = {-2, -1, 1, 2};

/* Lagrange's, at that offset. */
static void stencil_weights(double x, double *weights) {
    for (int i = 0; i < STENCIL; i++) {
        weights[i] = 1;
        for (int k = 0; k < STENCIL; k++)
            weights[i] *= k == i ? 1 : (x - offsets[k]) / (offsets[i] - offsets[k]);
    }
}

static double stencil_root(const double *values, double *weights) {
    const double slope = (values[2] - values[1]) / 2;
    double x = 0;
    for (int round = 0; round < 30; round++) {
        double value = 0;
        stencil_weights(x, weights);
        for (int i = 0; i < STENCIL; i++)
            value += weights[i] * values[i];
        x -= value / slope;
    }
    return x;
}

static solution *blend(const problem *p, solution *const *around, const double *weights) {
    solution *row = solution_copy(p, around[1]);
    for (size_t k = 0; row && k < row->length; k++) {
        double tangent = 0;
        for (int i = 0; i < STENCIL; i++) {
            row->z[k] += weights[i] * (around[i]->z[k] - around[1]->z[k]);
            tangent += weights[i] * around[i]->tangent[k];
        }
        row->tangent[k] = tangent;
    }
    return row;
}

static bool take(const problem *p, const step_function *f, double s, solution **row, sample *out) {
    free(*row);
    *row = probe(p, f->a, s);
    *out = (sample){s, *row ? f->value(f, *row) : NAN};
    return *row != NULL;
}

mark roots_interpolate(const problem *p, const step_function *f, solution *around[STENCIL]) {
    const double h = fmin(f->a->reach / 8, WIDEST_STENCIL);
    bracket b = whole_step(f);
    double s = secant(&b, b.ends[0], b.ends[1]);
    sample x[STENCIL];
    for (int round = 0; round < MOST_STENCILS; round++) {
        if (!take(p, f, s - h, &around[1], &x[1]) || !take(p, f, s + h, &around[2], &x[2])) {
            s += 0.6 * h; /* one may have come too close */
            continue;
        }
        narrow(&b, x[1]), narrow(&b, x[2]);
        const double centre = s;
        s = secant(&b, x[1], x[2]);
        if (!(fabs(s - centre) < h / 2) || (x[1].value < 0) == (x[2].value < 0))
            continue;
        if (!take(p, f, centre - 2 * h, &around[0], &x[0]) ||
            !take(p, f, centre + 2 * h, &around[3], &x[3]))
            break;
        double weights[STENCIL];
        const double root =
            stencil_root((const double[]){x[0].value, x[1].value, x[2].value, x[3].value}, weights);
        return (mark){fabs(root) < 1 ? blend(p, around, weights) : NULL, centre + root * h};
    }
    return (mark){0};
}
