#include "solve/target.h"

#include <math.h>

/* On the bar that a run is to reach, so that few miss it: the bars of those that pass are then as
 * good as unselected. */
#define MARGIN 1.25

/* A short run overstates the bar where the growth swings to and fro, so no run is more than 8 times
 * as long as the one before it. */
enum { LONGEST_STRIDE = 6 };

enum { PILOT_CUTS = 2, MOST_CUTS = 18, FEWEST_PERIODS = 200, FEWEST_SEGMENTS = 2 * MAX_BATCHES };

static int periods_after(const run_spec *whole, int cuts) {
    return (int)ceil(ldexp(whole->periods, -(cuts / 2)) * (cuts % 2 ? sqrt(0.5) : 1));
}

/* Any run but the pilot must be long enough for what is kept of it. */
int target_pilot(const run_spec *whole) {
    const bool flow = whole->model->kind->segmented;
    const double kept = flow ? whole->trajectory : fmax(whole->trajectory, whole->poincare);
    const double fewest = fmax(flow ? FEWEST_SEGMENTS : FEWEST_PERIODS, kept - whole->transient);
    int cuts = 0;
    while (whole->target > 0 && cuts < MOST_CUTS && periods_after(whole, cuts + 1) >= fewest)
        cuts++;
    return cuts > 0 ? cuts + PILOT_CUTS : 0;
}

run_spec target_spec(const run_spec *whole, int cuts) {
    run_spec r = *whole;
    if (cuts == 0)
        return r;
    r.planned = whole->periods, r.periods = periods_after(whole, cuts);
    r.time = whole->time / whole->periods * r.periods;
    if (cuts == target_pilot(whole))
        r.poincare = r.trajectory = 0;
    return r;
}

int target_length(const run_spec *whole, int cuts) {
    return whole->transient + (cuts > 0 ? periods_after(whole, cuts) : whole->periods);
}

/* The bar falls with the root of the time, but for the e-fold that it never goes below. */
static double bar_after(const outcome *o, double times) {
    const double e_folds = o->error * o->time;
    return o->settled->time_run > 0
               ? o->error
               : sqrt(fmax(e_folds * e_folds - 1, 0) * times + 1) / (o->time * times);
}

int target_next(const run_spec *whole, const outcome *o) {
    const int own = o->trial->cuts;
    /* An orbit that may yet settle, or turn chaotic, has a bar that does not cover that. */
    const bool open = o->status == STATUS_OK && o->regime == REGIME_UNCLEAR &&
                      !point_is_noisy(o->spec->model, o->trial->point);
    const bool pilot = own == target_pilot(whole),
               content = o->lost || !(o->error > whole->target || open);
    if (own == 0 || (content && !pilot))
        return own;
    int cuts = own - (pilot || open ? PILOT_CUTS : 1);
    cuts = cuts > 0 ? cuts : 0;
    while (cuts > 0 && cuts > own - LONGEST_STRIDE && !o->lost &&
           MARGIN * bar_after(o, (double)periods_after(whole, cuts) / o->spec->periods) >
               whole->target)
        cuts--;
    return cuts;
}
