/* The twin and the Jacobians under adaptive steps. They have a say in the step, since near an
 * equilibrium the orbit alone would let it grow until their growth was the method's own. */
#ifndef DUFFING_KERNELS_MEASURE_NEIGHBOURS_H
#define DUFFING_KERNELS_MEASURE_NEIGHBOURS_H

#include "kernels/measure/propagate.h"
#include "kernels/measure/tally_adaptive.h"
#include "kernels/measure/twin.h"
#include "kernels/method/control.h"

/* Of a step, as a share of a neighbour's distance. Differences have more rounding than tangents. */
#define TANGENT_TOLERANCE (FOR_STIFF ? 1e-4 : 1e-6)
#define TWIN_TOLERANCE 1e-4
#define NEARLY_ALONG 1e-4
#define LOST_TWIN 0x1p-50
#define TWIN_DISTANCE (1.0 / (1 << TWIN_BITS))

/* What a step does to them. The Jacobian is in the units of the rows `unit`. A thin model has its
 * product with the basis there. */
typedef struct {
    real twin[DIM], jacobian[BASIS_ENTRIES];
    survey survey;
} neighbours;

/* Growth is measured in these units, which follow the variables' scales in strides of 2^16. So they
 * are all 1 unless the scales lie far apart, where QR would otherwise lose the smaller ones. */
FN void choose_units(const job *j, stored *block, mask where) {
    real first = get(block, j->row.greatest);
    EACH (i, DIM) {
        real own = get(block, j->row.greatest + i);
        real apart = real_from_word(exponent_of(own)) - real_from_word(exponent_of(first));
        real power = larger(smaller(nearest_whole(apart * splat(1.0 / 16)), splat(24)), splat(-24));
        real unit = from_exponent(bits_of(FMA(power, splat(16), splat(ROUNDER + BIAS))));
        put_where(block, both(where, smaller(own, first) > splat(0)), j->own.unit + i, unit);
    }
}

FN real twin_length(const job *j, const stored *block, const real *y) {
    real gap[DIM];
    EACH (i, DIM)
        gap[i] = (get(block, j->row.twin + i) - y[i]) / get(block, j->own.unit + i);
    real doublings = get(block, j->row.twin_doublings);
    real factor = rescaling(DIM, gap, 1, splat_word(BIAS), &doublings);
    EACH (i, DIM)
        gap[i] *= factor;
    return log_length(DIM, gap, 1, doublings);
}

/* Puts the twin along `gap`, so that no variable is farther off than TWIN_DISTANCE of its size. A
 * gap that has sunk into the rounding, as when the orbit shoots up from 0, is drawn afresh. That
 * the sizes have outgrown those `before` is then no growth of the twin's. */
FN void keep_twin(const job *j, stored *block, mask where, const real *y, const real *before,
                  const real *size, const real *gap) {
    real share[DIM], doublings = get(block, j->row.twin_doublings), widest = splat(0);
    EACH (i, DIM) {
        share[i] = gap[i] / size[i];
        widest = larger(widest, magnitude(share[i]));
    }
    EACH (i, DIM)
        share[i] =
            choose(widest < splat(LOST_TWIN), splat(generic_entry(i, 0) * TWIN_DISTANCE), share[i]);
    real leap = real_from_word(largest_exponent(DIM, size, 1)) -
                real_from_word(largest_exponent(DIM, before, 1));
    doublings -= choose(both(widest<splat(LOST_TWIN), leap> splat(1)), leap, splat(0));
    real factor = rescaling(DIM, share, 1, splat_word(BIAS - TWIN_BITS), &doublings);
    EACH (i, DIM)
        put_where(block, where, j->row.twin + i, FMA(share[i] * factor, size[i], y[i]));
    put_where(block, where, j->row.twin_doublings, doublings);
}

/* Each of these two returns the square of its error, as a share of what is allowed. */
FN real step_twin(const job *j, const stored *block, const equation *e, const departure *from,
                  const arrival *to, neighbours *n) {
    departure twin = *from;
    method_notes notes = {0};
    arrival end;
    real weight[DIM];
    get_rows(block, j->row.twin, DIM, twin.y);
    slope_at(e, twin.t, twin.y, twin.slope);
    method_step(e, &twin, &notes, &end);
    EACH (i, DIM) {
        n->twin[i] = end.y[i] - to->y[i];
        weight[i] = splat(1 / (TWIN_TOLERANCE * TWIN_DISTANCE)) /
                    larger(from->size[i], magnitude(to->y[i]));
        EACH (which, ESTIMATES)
            end.error[which][i] -= to->error[which][i];
    }
    return method_error(&end, weight);
}

/* A stiff method is not to resolve the fast directions, so only the leading vector counts. */
FN real step_jacobian(const job *j, const stored *block, const equation *e, const departure *from,
                      method_notes *notes, const arrival *to, neighbours *n) {
    real weight[DIM], unit[DIM], error = splat(0), longest = splat(0);
    arrival change, leading;
    get_rows(block, j->own.unit, DIM, unit);
    EACH (i, DIM) {
        weight[i] = splat(1 / TANGENT_TOLERANCE) / larger(from->size[i], magnitude(to->y[i]));
        leading.error[0][i] = splat(0);
    }
    EACH_LINE (k, TANGENTS) {
        method_change(e, from, notes, to, k, &change);
        real scale = unit[k] / from->size[k], share = get(block, j->row.basis + k * DIM) * scale;
        EACH (i, DIM) {
            n->jacobian[i * TANGENTS + k] = change.y[i] * scale / unit[i];
            leading.error[0][i] = FMA(share, change.error[0][i], leading.error[0][i]);
        }
        longest = larger(longest, magnitude(share));
        error = FOR_STIFF ? error : worse(error, method_error(&change, weight));
    }
    EACH (i, DIM)
        weight[i] /= longest;
    return FOR_STIFF ? method_error(&leading, weight) : error;
}

/* Takes a vector in the variables' own units through the step. Returns the square of its error. */
FN real step_vector(const equation *e, const departure *from, method_notes *notes,
                    const arrival *to, real *vector) {
    real weight[DIM], longest = splat(0);
    arrival change;
    EACH (i, DIM) {
        weight[i] = splat(1) / larger(from->size[i], magnitude(to->y[i]));
        longest = larger(longest, magnitude(vector[i]) * weight[i]);
    }
    real shrink = choose(longest > splat(0), splat(1) / longest, splat(0));
    EACH (i, DIM)
        vector[i] *= shrink, weight[i] *= splat(1 / TANGENT_TOLERANCE);
    method_change_along(e, from, notes, to, vector, &change);
    EACH (i, DIM)
        vector[i] = change.y[i] * longest;
    return method_error(&change, weight);
}

/* The same as step_jacobian, for a thin model. */
FN real step_basis(const job *j, const stored *block, const equation *e, const departure *from,
                   method_notes *notes, const arrival *to, neighbours *n) {
    real unit[DIM], column[DIM], error = splat(0);
    get_rows(block, j->own.unit, DIM, unit);
    EACH_LINE (k, TANGENTS) {
        EACH (i, DIM)
            column[i] = get(block, j->row.basis + i * TANGENTS + k) * unit[i];
        real own = step_vector(e, from, notes, to, column);
        error = FOR_STIFF && k > 0 ? error : worse(error, own);
        EACH (i, DIM)
            n->jacobian[i * TANGENTS + k] = column[i] / unit[i];
    }
    return error;
}

/* A flow without t carries its own rates along exactly: J f = f at the step's end. The differences
 * miss that by their rounding, which a relaxation's jump magnifies a millionfold. They are held to
 * it where they nearly meet it; elsewhere the rates are themselves mostly rounding. */
FN void hold_to_flow(const job *j, const stored *block, const equation *e, const departure *from,
                     method_notes *notes, const arrival *to, const real *slope, real *jacobian) {
    real unit[DIM], rates[DIM], share[DIM], missed[DIM], miss = splat(0);
    get_rows(block, j->own.unit, DIM, unit);
    EACH (i, DIM)
        rates[i] = from->slope[i] / unit[i], share[i] = from->slope[i] / from->size[i];
    EACH (i, THIN ? DIM : 0)
        missed[i] = from->slope[i];
    if (THIN)
        step_vector(e, from, notes, to, missed);
    EACH_LINE (i, DIM) {
        missed[i] = slope[i] / unit[i] -
                    (THIN ? missed[i] / unit[i] : inner(DIM, jacobian + i * TANGENTS, 1, rates, 1));
        real own = missed[i] * unit[i] / from->size[i];
        miss = FMA(own, own, miss);
    }
    real square = inner(DIM, share, 1, share, 1);
    mask close = miss < square * splat(NEARLY_ALONG * NEARLY_ALONG);
    EACH (i, DIM)
        share[i] = share[i] / square * unit[i] / from->size[i];
    EACH_LINE (k, TANGENTS) {
        real weight = THIN ? splat(0) : share[k];
        EACH (i, THIN ? DIM : 0)
            weight = FMA(share[i], get(block, j->row.basis + i * TANGENTS + k), weight);
        EACH (i, DIM) {
            real *entry = &jacobian[i * TANGENTS + k];
            *entry = choose(close, FMA(missed[i], weight, *entry), *entry);
        }
    }
}

/* Of a direction that dies out within the step, a stiff method tells only that it does. Its growth
 * then comes from q . J q, the rate at which continuous QR has it grow. The last direction gets
 * what is left of the trace, by Liouville's formula. `before` holds the lengths at the step's
 * start. */
FN void mend_stiff_growth(const job *j, stored *block, mask where, const equation *e,
                          const departure *from, const real *y, const real *basis,
                          const real *before, real *doublings) {
    real unit[DIM], q[DIM], moved[DIM], stiffness, trace, earlier = splat(0);
    force_set force;
    force_at(e, from->t + from->h, force);
    model_gauge(e->c, force, y, &stiffness, &trace);
    get_rows(block, j->own.unit, DIM, unit);
    EACH_LINE (k, TANGENTS) {
        const int last = k == DIM - 1;
        EACH (i, DIM)
            q[i] = basis[i * TANGENTS + k] * unit[i];
        tangent_at(e, force, y, q, moved);
        EACH (i, DIM)
            moved[i] /= unit[i];
        real rate = last ? trace
                         : inner(DIM, basis + k, TANGENTS, moved, 1) /
                               inner(DIM, basis + k, TANGENTS, basis + k, TANGENTS);
        real due = FMA(rate + get(block, j->own.last_rates + k), from->h * splat(0.5),
                       last ? -earlier : splat(0));
        real found = log_length(DIM, basis + k, TANGENTS, doublings[k]) - before[k];
        mask lost =
            both(stiffness * from->h * from->h > splat(1), found < (last ? infinite() : splat(-1)));
        due = k > 0 ? choose(lost, due, found) : found;
        doublings[k] = FMA(due - found, splat(1 / LN2), doublings[k]);
        earlier += due;
        put_where(block, where, j->own.last_rates + k, rate);
    }
}

FN void advance_basis(const job *j, stored *block, mask where, const equation *e,
                      const departure *from, const real *y, const real *jacobian) {
    real basis[BASIS_ENTRIES], doublings[TANGENTS], before[TANGENTS], product[BASIS_ENTRIES];
    get_basis(j, block, basis, doublings);
    EACH_LINE (k, FOR_STIFF ? TANGENTS : 0)
        before[k] = log_length(DIM, basis + k, TANGENTS, doublings[k]);
    if (!THIN)
        matmul(TANGENTS, jacobian, basis, product);
    /* Differences can wipe a fast direction out altogether, which would leave QR without it. */
    EACH_LINE (entry, BASIS_ENTRIES) {
        real image = THIN ? jacobian[entry] : product[entry];
        basis[entry] =
            FOR_STIFF && entry % TANGENTS > 0 ? FMA(basis[entry], splat(0x1p-30), image) : image;
    }
    renew_basis(j, block, where, from->h, basis, doublings);
    if (FOR_STIFF)
        mend_stiff_growth(j, block, where, e, from, y, basis, before, doublings);
    EACH_LINE (entry, BASIS_ENTRIES)
        put_where(block, where, j->row.basis + entry, basis[entry]);
    EACH (k, TANGENTS)
        put_where(block, where, j->row.doublings + k, doublings[k]);
}

/* Adds the step to the Jacobian of its period, which is kept if it ends as one of the last. */
RARE_FN void extend_lap(const job *j, stored *block, mask where, mask ends, real age,
                        const real *jacobian) {
    if (THIN)
        return;
    real lap[DIM * DIM];
    get_matrix(DIM, block, j->own.lap, lap);
    multiply_onto(jacobian, lap);
    EACH_LINE (e, DIM * DIM)
        put_where(block, where, j->own.lap + e, lap[e]);
    ROLLED
    for (int e = 0; e < DIM * DIM && any_lane(ends); e++) {
        real entry = get(block, j->own.lap + e) * get(block, j->own.unit + e / DIM) /
                     get(block, j->own.unit + e % DIM);
        put_each(block, ends, FMA(age, splat(DIM * DIM), splat(j->row.cycle + e)), entry);
        put_where(block, ends, j->own.lap + e, splat(e % (DIM + 1) == 0));
    }
}

/* Notes the growth for mark `index`. `share` takes it back from the step's end to the mark. */
FN void note_mark(const job *j, stored *block, mask where, real index, real share, const real *y) {
    mask first = both(where, index == splat(0));
    if (FEATURES & WITH_TWIN) {
        real length = twin_length(j, block, y);
        put_where(block, first, j->row.twin_origin, length);
        put_where(block, where, j->row.twin_growth, length - get(block, j->row.twin_origin));
    }
    real largest = get(block, j->row.twin_growth);
    ROLLED
    for (int k = 0; k < (FEATURES & WITH_JACOBIAN ? TANGENTS : 0); k++) {
        real q[DIM];
        EACH (i, DIM)
            q[i] = get(block, j->row.basis + i * TANGENTS + k);
        real length = log_length(DIM, q, 1, get(block, j->row.doublings + k));
        put_where(block, first, j->row.origin + k, length);
        real growth = length - get(block, j->row.origin + k);
        put_where(block, where, j->row.growth + k, growth);
        largest = k == 0 ? growth : larger(largest, growth);
    }
    put_each(block, where, index + splat(j->row.marks), largest * share);
}

FN real mark_at(const job *j, real index) {
    real position = splat(0);
    EACH (lane, LANES) {
        const int k = (int)LANE(index, lane);
        LANE(position, lane) = k < j->mark_count ? j->marks[k] : j->periods + 1;
    }
    return position;
}

/* Those that the step which ends at t has reached. Returns the position of the next. */
RARE_FN real note_marks(const job *j, stored *block, mask where, const stage *s, real t,
                        const real *y) {
    real reached = position_in(s, t);
    for (;;) {
        real index = get(block, j->own.next_mark), mark = mark_at(j, index);
        mask due =
            unless(both(where, mark <= reached), both(t < s->end, mark == s->first + s->length));
        if (!any_lane(due))
            return mark;
        real share = choose(mark < reached, (mark - s->first) / (reached - s->first), splat(1));
        note_mark(j, block, due, index, share, y);
        put_where(block, due, j->own.next_mark, index + splat(1));
    }
}

#endif
