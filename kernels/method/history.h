/* What a delay equation remembers: a ring with the value and the slope of every copy at the ends of
 * the last steps. Between two ends lies Hermite's cubic, which has RK4's order.
 *
 * The copies are the orbit, its twin and its tangents. Before the start the orbit has the model's
 * history, whose slope, or even value, need not go on smoothly at t = 0. Each delay sends that kink
 * forward to t = tau, where a further node then parts the cubic. */
#ifndef DUFFING_KERNELS_METHOD_HISTORY_H
#define DUFFING_KERNELS_METHOD_HISTORY_H

#include "kernels/math/elementary.h"
#include "kernels/method/step.h"

enum { FIRST_TANGENT = 1 + (FEATURES & WITH_TWIN) };
enum { COPIES = FIRST_TANGENT + (FEATURES & WITH_JACOBIAN ? TANGENTS : 0) };
enum { ENTRY_ROWS = 2 * COPIES * DIM, NODE_ROWS = 3 * DIM };

/* As the model takes it, a state goes on with its delayed values. */
enum { WIDTH = DIM + LAGGED };

#define SAME_TIME 1e-9 /* of a step */

#if defined(LONG_STEPS) && (defined(ROLLED_COLUMNS) || defined(LARGE_MATRICES))
#define EACH_COPY(i, count) EACH_LINE (i, count)
#else
#define EACH_COPY EACH
#endif

/* Where a moment lies in each lane: that many steps back, and at that share of the step there. */
typedef struct {
    long back[LANES];
    real share, length;
} reach;

/* The moments of a piece at which the orbit is looked at. */
enum { AT_START, AT_QUARTER, AT_HALF, AT_END, VIEWS };

FN double view_share(int view) {
    return view == AT_END ? 1 : view * 0.25;
}

/* The step under way, and what it takes to look back from it. */
typedef struct {
    const job *j;
    stored *block;
    long step;     /* those before it */
    long measured; /* and those of them since a flow's step has changed from `early` to h; or -1 */
    real t, h, per_h, early;
    real delays[DELAYS], longest;
    mask is_short;      /* a delay reaches into the step itself */
    mask starting;      /* the start may be in sight */
    const reach *usual; /* for each view and delay, while all steps are whole and alike; or 0 */
} outlook;

FN stored *entry_at(const job *j, stored *block, long step) {
    return block + (j->past.ring + (step & (j->past.length - 1)) * ENTRY_ROWS) * GROUP;
}

FN real hermite(real s, real h, real y0, real f0, real y1, real f1) {
    real rise = y1 - y0, first = FMA(h, f0, -rise), last = FMA(h, f1, -rise);
    return FMA(s, FMA(splat(1) - s, FMA(-s, first + last, first), rise), y0);
}

/* A moment within a step of each lane's own. */
typedef struct {
    long first[LANES], last[LANES]; /* the places of its two entries */
    real share, length;
    real time;
} moment_back;

FN int sees_early_steps(const outlook *o) {
    return o->measured >= 0 && o->measured < o->j->past.length;
}

/* For the moment that long after the start of the step under way. */
FN void find_reach(const outlook *o, real after, reach *out) {
    real steps = after * o->per_h;
    out->length = o->h;
    if (sees_early_steps(o)) {
        mask earlier = steps < splat((double)-o->measured);
        real since = FMA(splat((double)o->measured), o->h, after);
        steps = choose(earlier, since / o->early - splat((double)o->measured), steps);
        out->length = choose(earlier, o->early, o->h);
    }
    real whole =
        smaller(nearest_whole(steps - splat(0.5)), choose(o->is_short, splat(0), splat(-1)));
    out->share = steps - whole;
    const word back = bits_of(splat(ALL_WHOLE) - whole);
    EACH_UNROLLED (lane, LANES, 8)
        out->back[lane] = (long)(LANE(back, lane) & FRACTION_MASK);
}

FN moment_back look_back(const outlook *o, const reach *r, real after) {
    const long places = o->j->past.length - 1;
    moment_back m;
    m.share = r->share, m.length = r->length, m.time = o->t + after;
    EACH_UNROLLED (lane, LANES, 8) {
        const long step = o->step - r->back[lane];
        m.first[lane] = (step & places) * ENTRY_ROWS * GROUP + lane;
        m.last[lane] = ((step + 1) & places) * ENTRY_ROWS * GROUP + lane;
    }
    return m;
}

FN real gather(const outlook *o, const long *places, int row) {
    const stored *block = entry_at(o->j, o->block, 0);
    real found = splat(0);
    EACH_UNROLLED (lane, LANES, 8)
        LANE(found, lane) = block[places[lane] + (long)row * GROUP];
    return found;
}

FN real recall(const outlook *o, const moment_back *m, int copy, int variable) {
    const int row = 2 * (copy * DIM + variable);
    return hermite(m->share, m->length, gather(o, m->first, row), gather(o, m->first, row + 1),
                   gather(o, m->last, row), gather(o, m->last, row + 1));
}

/* By the cubic through the four nearest of the samples that begin at that row. */
FN real between_samples(const outlook *o, int first_row, real place) {
    const int last = o->j->past.samples - 1;
    real first = smaller(larger(nearest_whole(place - splat(1.5)), splat(0)), splat(last - 3));
    real s = place - first, sum = splat(0);
    EACH (k, 4) {
        real row = FMA(first + splat(k), splat(DIM), splat(first_row));
        real term = get_each(o->block, is_number(row), row);
        EACH (other, 4)
            term *= other == k ? splat(1) : (s - splat(other)) / splat(k - other);
        sum += term;
    }
    return sum;
}

/* As an earlier run has left it. */
FN real sampled_history(const outlook *o, real time, int variable) {
    const real last = splat(o->j->past.samples - 1);
    return between_samples(o, o->j->past.given + variable,
                           larger(FMA(time / o->longest, last, last), splat(0)));
}

/* A node has the state, and the slopes before and after it. It is NaN until the orbit gets there.
 */
FN int node_row(const job *j, int delay) {
    return j->past.nodes + delay * NODE_ROWS;
}

/* The orbit's value near the start. At t = 0 itself it is the history's for a `side` of 1. */
FN real recall_early(const outlook *o, const real *c, const moment_back *m, int variable,
                     int side) {
    const real slack = m->length * splat(SAME_TIME);
    real from = FMA(-m->share, m->length, m->time), to = from + m->length;
    real y0 = gather(o, m->first, 2 * variable), f0 = gather(o, m->first, 2 * variable + 1);
    real y1 = gather(o, m->last, 2 * variable), f1 = gather(o, m->last, 2 * variable + 1);
    ROLLED
    for (int k = 0; k < DELAYS; k++) {
        const int row = node_row(o->j, k) + variable;
        real at = o->delays[k], y = get(o->block, row);
        mask within = both(is_number(y), both(at > from - slack, at < to - slack));
        mask before = both(within, either(at <= m->time, at < from + slack)),
             after = unless(within, before);
        from = choose(before, at, from), to = choose(after, at, to);
        y0 = choose(before, y, y0), f0 = choose(before, get(o->block, row + 2 * DIM), f0);
        y1 = choose(after, y, y1), f1 = choose(after, get(o->block, row + DIM), f1);
    }
    real start[DIM], history[DIM], time = smaller(m->time, splat(-0x1p-1000));
    get_rows(o->block, o->j->row.echo, DIM, start);
    model_history(c, &time, start, history);
    if (o->j->past.samples > 0)
        history[variable] = choose(is_number(get(o->block, o->j->past.given)),
                                   sampled_history(o, time, variable), history[variable]);
    real later = choose(m->time < slack, start[variable],
                        hermite((m->time - from) / (to - from), to - from, y0, f0, y1, f1));
    return choose(m->time < slack * splat(side), history[variable], later);
}

RARE_FN void mend_early(const outlook *o, const real *c, const moment_back *m, int variable,
                        int side, real *value) {
    *value = choose(o->starting, recall_early(o, c, m, variable, side), *value);
}

/* The delayed values of the first `copies`, for a view at that share of the step. */
FN void take_delayed(const outlook *o, const real *c, int view, real share, int copies,
                     real (*x)[WIDTH]) {
    const int side = view == AT_START ? -1 : 1;
    EACH_UNROLLED (k, DELAYS, 8) {
        const real after = share * o->h - o->delays[k];
        reach own;
        if (RARELY(!o->usual))
            find_reach(o, after, &own);
        const moment_back m = look_back(o, o->usual ? &o->usual[view * DELAYS + k] : &own, after);
        EACH (i, LAGGED) {
            if (model_delay_of(i) != k)
                continue;
            EACH_COPY(copy, copies)
            x[copy][DIM + i] = recall(o, &m, copy, model_lagged(i));
            if (RARELY(!o->usual && any_lane(o->starting))) {
                const moment_back same = m;
                real value = x[0][DIM + i];
                mend_early(o, c, &same, model_lagged(i), side, &value);
                x[0][DIM + i] = value;
            }
        }
    }
}

#endif
