/* The classical Runge-Kutta method for y' = k(t, y, y(t - tau), ...), as in rk4.h. The delayed
 * values come from history.h. A step that holds a kink is taken in pieces. */
#ifndef DUFFING_KERNELS_METHOD_RK4_DELAY_H
#define DUFFING_KERNELS_METHOD_RK4_DELAY_H

#include "kernels/math/growth.h"
#include "kernels/method/history.h"

typedef struct {
    real y[COPIES][DIM], slope[COPIES][DIM];
} copy_set;

/* The share of a step from which a piece goes, and its length in time. Its time is that of the
 * waves: the phase within a forcing period, or a flow's own. */
typedef struct {
    real from, to, h;
    real wave_time, wave_rate; /* at the step's start, and for each unit of its share */
} piece;

/* The orbit within a piece, with its delayed values. */
typedef struct {
    real x[VIEWS][WIDTH];
    force_set force[VIEWS];
} piece_view;

FN real share_of(const piece *p, double s) {
    return s == 0 ? p->from : s == 1 ? p->to : FMA(p->to - p->from, splat(s), p->from);
}

FN void take_force(const real *c, const piece *p, real share, real *force) {
    real wave[AT_LEAST_ONE(WAVES)];
    model_waves(FMA(share, p->wave_rate, p->wave_time), wave);
    model_force(c, wave, force);
}

/* The twin is held as its distance from the orbit, at any scale. Its rates come from the equation
 * itself, with that distance brought to a twin's usual size. */
FN void take_twin_slope(const real *c, const real *force, word scale_exponent, const real *x,
                        const real *slope, const real *gap, real *out) {
    const word size = larger_word(largest_exponent(WIDTH, x, 1), scale_exponent) - TWIN_BITS;
    const word own = larger_word(largest_exponent(WIDTH, gap, 1), splat_word(BIAS / 2));
    real twin[WIDTH], factor = from_exponent(size + BIAS - own),
                      back = from_exponent(own + BIAS - size);
    EACH (i, WIDTH)
        twin[i] = FMA(gap[i], factor, x[i]);
    model_rates(c, force, twin, out);
    EACH (i, DIM)
        out[i] = (out[i] - slope[i]) * back;
}

FN void take_slopes(const real *c, const real *force, word scale_exponent, real (*x)[WIDTH],
                    real (*k)[DIM]) {
    model_rates(c, force, x[0], k[0]);
    if (FEATURES & WITH_TWIN)
        take_twin_slope(c, force, scale_exponent, x[0], k[0], x[COPIES > 1], k[COPIES > 1]);
    EACH_COPY(column, COPIES - FIRST_TANGENT) {
        EACH (i, DIM)
            k[FIRST_TANGENT + column][i] = splat(-0.0);
        model_add_tangent(c, force, x[0], x[FIRST_TANGENT + column], k[FIRST_TANGENT + column]);
    }
}

/* x = y + h k */
FN void lean(const copy_set *from, real h, real (*k)[DIM], real (*x)[WIDTH]) {
    EACH_COPY(copy, COPIES)
    EACH (i, DIM)
        x[copy][i] = FMA(h, k[copy][i], from->y[copy][i]);
}

/* Gives the piece's end with its slope, and the view of its half and its end. All the delayed
 * values are sent for at once, the quarter's too, so that their latencies overlap. */
FN void runge_kutta(const outlook *o, const real *c, word scale_exponent, const piece *p,
                    copy_set *from, copy_set *to, piece_view *view) {
    real x[COPIES][WIDTH], end[COPIES][WIDTH], k2[COPIES][DIM], k3[COPIES][DIM], k4[COPIES][DIM];
    const real middle = share_of(p, 0.5);
    take_force(c, p, middle, view->force[AT_HALF]);
    take_delayed(o, c, AT_HALF, middle, COPIES, x);
    take_delayed(o, c, AT_END, p->to, COPIES, end);
    take_delayed(o, c, AT_QUARTER, share_of(p, 0.25), 1, view->x + AT_QUARTER);
    lean(from, p->h * splat(0.5), from->slope, x);
    take_slopes(c, view->force[AT_HALF], scale_exponent, x, k2);
    lean(from, p->h * splat(0.5), k2, x);
    take_slopes(c, view->force[AT_HALF], scale_exponent, x, k3);
    EACH (i, LAGGED)
        view->x[AT_HALF][DIM + i] = x[0][DIM + i];
    take_force(c, p, p->to, view->force[AT_END]);
    lean(from, p->h, k3, end);
    take_slopes(c, view->force[AT_END], scale_exponent, end, k4);
    EACH_COPY(copy, COPIES)
    EACH (i, DIM) {
        real sum = FMA(splat(2), k2[copy][i] + k3[copy][i], from->slope[copy][i] + k4[copy][i]);
        end[copy][i] = to->y[copy][i] = FMA(p->h * splat(1.0 / 6), sum, from->y[copy][i]);
    }
    take_slopes(c, view->force[AT_END], scale_exponent, end, to->slope);
    EACH (i, WIDTH)
        view->x[AT_END][i] = end[0][i];
    EACH (i, DIM)
        view->x[AT_HALF][i] = hermite(splat(0.5), p->h, from->y[0][i], from->slope[0][i],
                                      to->y[0][i], to->slope[0][i]);
}

/* Adds the view of the start or of the quarter. */
FN void take_view(const outlook *o, const real *c, const piece *p, const copy_set *from,
                  const copy_set *to, int at, piece_view *view) {
    const real share = share_of(p, view_share(at));
    take_force(c, p, share, view->force[at]);
    if (at == AT_START)
        take_delayed(o, c, at, share, 1, view->x + at);
    EACH (i, DIM)
        view->x[at][i] = at == AT_START ? from->y[0][i]
                                        : hermite(splat(0.25), p->h, from->y[0][i],
                                                  from->slope[0][i], to->y[0][i], to->slope[0][i]);
}

/* By how much the cubic misses the equation at the quarter, times h. For a smooth orbit that is
 * h^4 y''''/128, which is about what a variable errs by in a radian of its motion. */
FN void take_defects(const real *c, const piece *p, const copy_set *from, const copy_set *to,
                     const piece_view *view, real *defects) {
    model_rates(c, view->force[AT_QUARTER], view->x[AT_QUARTER], defects);
    EACH (i, DIM) {
        real slopes = FMA(from->slope[0][i], splat(3.0 / 16),
                          FMA(to->slope[0][i], splat(-5.0 / 16), -defects[i]));
        defects[i] = FMA(to->y[0][i] - from->y[0][i], splat(9.0 / 8), p->h * slopes);
    }
}

/* The share of the step at which the next kink lies, or 1. Those after three delays do no harm. */
FN real next_kink(const outlook *o, real from) {
    real next = splat(1);
    EACH (k, DELAYS)
        EACH (other, k + 2) {
            real at = (o->delays[k] + (other <= k ? o->delays[other % DELAYS] : splat(0)) - o->t) *
                      o->per_h;
            next =
                choose(both(at > from + splat(SAME_TIME), at < smaller(next, splat(1 - SAME_TIME))),
                       at, next);
        }
    return next;
}

/* The slopes on this side of a piece's start, where they may have jumped. The nodes get both. */
RARE_FN void begin_piece(const outlook *o, const real *c, word scale_exponent, const piece *p,
                         mask where, copy_set *at) {
    real x[COPIES][WIDTH], slope[COPIES][DIM];
    force_set force;
    take_force(c, p, p->from, force);
    take_delayed(o, c, AT_START, p->from, COPIES, x);
    lean(at, splat(0), at->slope, x);
    take_slopes(c, force, scale_exponent, x, slope);
    ROLLED
    for (int k = 0; k < DELAYS; k++) {
        mask here = both(where, magnitude((o->delays[k] - o->t) * o->per_h - p->from) <=
                                    splat(2 * SAME_TIME));
        EACH (i, DIM) {
            put_where(o->block, here, node_row(o->j, k) + i, at->y[0][i]);
            put_where(o->block, here, node_row(o->j, k) + DIM + i, at->slope[0][i]);
            put_where(o->block, here, node_row(o->j, k) + 2 * DIM + i, slope[0][i]);
        }
    }
    EACH_COPY(copy, COPIES)
    EACH (i, DIM) {
        at->slope[copy][i] = choose(where, slope[copy][i], at->slope[copy][i]);
        if (o->step == 0)
            put_where(entry_at(o->j, o->block, 0), both(where, p->from == splat(0)),
                      2 * (copy * DIM + i) + 1, slope[copy][i]);
    }
}

#endif
