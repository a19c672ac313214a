/* Judges the runs of a map. */
#include <math.h>

#include "solve/landing.h"
#include "solve/oversight.h"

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

static bool review(outcome *o, const motion_evidence *motion, const double *state, regime *found) {
    const run_spec *r = o->spec;
    if (r->trusted || o->settled->time_run > 0 || (r->lyapunov && motion->late_growth < 0))
        return true;
    const landing end = landing_of(r->model, o->trial->point, state,
                                   *found == REGIME_PERIODIC ? motion->period : 0);
    *found = end == LANDING_PASSING ? REGIME_UNCLEAR : *found;
    return end != LANDING_ROUNDED;
}

const oversight map_oversight = {begin, judge, review};
