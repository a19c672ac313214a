/* Judges the runs of a map. */
#include <math.h>

#include "solve/kink.h"
#include "solve/landing.h"
#include "solve/oversight.h"

#define SURELY_STRETCHED 30 /* e-folds */

static void begin(const run_spec *r, trial *t) {
    (void)r;
    t->steps = 1;
}

/* It has no step to refine, but its Jacobian may be infinite. */
static step_verdict judge(const run_spec *r, const trial *t, const step_evidence *e,
                          int overflows) {
    const bool undefined = e->fault == FAULT_UNDEFINED && r->model->can_fail;
    (void)t, (void)overflows;
    if (e->overflowed)
        return (step_verdict){.status = undefined ? STATUS_UNDEFINED : STATUS_ESCAPED};
    return (step_verdict){.status = isfinite(e->local_error) ? STATUS_OK : STATUS_UNRESOLVED};
}

static int count_stretched(const motion_evidence *motion) {
    if (!motion->spectrum)
        return motion->growth > SURELY_STRETCHED;
    int count = 0;
    for (int e = 0; e < motion->dimension; e++)
        count += motion->spectrum[e] > SURELY_STRETCHED;
    return count;
}

/* Noise can reverse a slow growth for a while. And a basis that has lost a direction on the way can
 * shrink on a cycle that repels. */
static bool is_drawn_in(const outcome *o, const motion_evidence *motion, regime found) {
    const int n = o->spec->model->dimension;
    double monodromy[MAX_ENTRIES];
    multiplier_list multipliers;
    if (!(o->spec->lyapunov && motion->late_growth < 0) ||
        (point_is_noisy(o->spec->model, o->trial->point) && motion->growth > SURELY_STRETCHED))
        return false;
    if (found != REGIME_PERIODIC || !spec_has_monodromy(o->spec))
        return true;
    lane_get_rows(o->lane, o->lane.row->monodromy, n * n, monodromy);
    stability_of_cycle(n, monodromy, NAN, &multipliers);
    return !(stability_modulus(&multipliers, 0) > 1);
}

/* A variable is 0, and on one side of that the map holds it there, as max(0, ...) does. */
static bool is_cut_off(const outcome *o, const double *state) {
    const int n = o->spec->model->dimension;
    double size[MAX_DIM];
    kink found;
    bool any = false;
    for (int i = 0; i < n; i++)
        any = any || state[i] == 0;
    if (!any)
        return false;
    lane_sizes(o->lane, o->spec, size);
    if (!kink_find(o->spec, o->trial->point, state, size, &found))
        return false;
    for (int i = 0; i < n; i++)
        for (int side = 0; state[i] == 0 && side < 2; side++)
            if (matrix_norm(n, found.sides[side] + (ptrdiff_t)i * n) == 0)
                return true;
    return false;
}

static bool review(outcome *o, const motion_evidence *motion, const double *state, regime *found) {
    const run_spec *r = o->spec;
    if (r->trusted || o->settled->time_run > 0 || is_drawn_in(o, motion, *found) ||
        is_cut_off(o, state))
        return true;
    const landing end =
        landing_of(r->model, o->trial->point, state, *found == REGIME_PERIODIC ? motion->period : 0,
                   count_stretched(motion));
    *found = end == LANDING_PASSING ? REGIME_UNCLEAR : *found;
    return end != LANDING_ROUNDED;
}

const oversight map_oversight = {begin, judge, review};
