/* docs/accuracy.md gives the reasons for these thresholds. */
#include "analysis/regime.h"

#include <math.h>
#include <stddef.h>

#include "base/portable.h"

const char *const regime_names[] = {"unclear", "periodic",    "quasiperiodic",
                                    "chaotic", "equilibrium", NULL};

/* In e-folds, for a run of 1000 periods. On a torus the growth rises with the log of the time. */
#define REGULAR_BELOW 15.0
#define CHAOTIC_ABOVE 40.0
#define FEWEST_PERIODS_FOR_A_TORUS 100
/* On a strongly sheared torus rounding makes a twin grow by some 2e-4 for each radian. */
#define TWIN_ROUNDING 1e-3
#define TWIN_ROUNDING_IN_FLOATS 5e-3

/* What a zero exponent amounts to where neighbouring orbits do not shear. */
#define BOUNDED 3.0

#define CHAOTIC_MEGNO 8.0
#define REGULAR_MEGNO 2.5
#define CHAOTIC_SALI 1e-8
#define REGULAR_SALI 1e-4

/* Where volume is kept. Those that were measured must agree. */
static regime regime_by_indicators(const motion_evidence *e) {
    if (!e->can_be_quasiperiodic || (isnan(e->sali) && isnan(e->megno)))
        return REGIME_UNCLEAR;
    if (e->can_be_chaotic && !(e->megno < CHAOTIC_MEGNO) && !(e->sali > CHAOTIC_SALI))
        return REGIME_CHAOTIC;
    const bool regular = e->periods >= FEWEST_PERIODS_FOR_A_TORUS && !(e->megno > REGULAR_MEGNO) &&
                         !(e->sali < REGULAR_SALI) && e->growth < REGULAR_BELOW;
    return regular ? REGIME_QUASIPERIODIC : REGIME_UNCLEAR;
}

/* One that attracts, or else lies among others where volume is kept on average. */
static bool is_torus_by_spectrum(const motion_evidence *e) {
    const int along = e->flow ? 1 : 0;
    /* A cycle at the point of doubling has the same exponents, but nearly repeats. */
    if (!e->can_have_attracting_torus || e->period != 0 || !e->spectrum || e->dimension <= along)
        return false;
    double sum = 0;
    for (int i = 0; i < e->dimension; i++)
        sum += e->spectrum[i];
    if (e->neutral && !e->partial && fabs(sum) < BOUNDED)
        return e->spectrum[0] < REGULAR_BELOW * fmin(e->periods / 1000.0, 1);
    return e->dimension > along + 1 && e->spectrum[0] < BOUNDED && e->spectrum[along] > -BOUNDED &&
           e->spectrum[e->dimension - 1] < -REGULAR_BELOW;
}

static bool is_chaotic(const motion_evidence *e, double threshold) {
    if (!e->can_be_chaotic || !(e->growth > threshold))
        return false;
    if (e->dissipative &&
        e->late_growth <= (e->flow ? BOUNDED / 2 : 0)) /* the chaos was a transient */
        return false;
    /* In floats that rounding is as strong as real chaos, so damping must rule the tori out. */
    if (e->twin_alone && e->single && !(e->contraction > CHAOTIC_ABOVE))
        return false;
    if (e->twin_alone)
        return e->growth > (e->single ? TWIN_ROUNDING_IN_FLOATS : TWIN_ROUNDING) * e->radians;
    return isnan(e->twin_growth) || fabs(e->twin_growth - e->growth) < 0.25 * e->growth;
}

regime regime_of(const motion_evidence *e) {
    if (e->can_repeat && e->period > 0)
        return e->at_rest && e->period == 1 ? REGIME_EQUILIBRIUM : REGIME_PERIODIC;
    const double length = e->periods / 1000.0, allowance = length > 1 ? same_log(length) : 0;
    if (is_chaotic(e, CHAOTIC_ABOVE + allowance))
        return REGIME_CHAOTIC;
    /* A shorter run must rule out as small an exponent as 1000 periods do. */
    if (e->can_be_quasiperiodic && e->periods >= FEWEST_PERIODS_FOR_A_TORUS &&
        e->growth < REGULAR_BELOW * fmin(length, 1) + allowance)
        return REGIME_QUASIPERIODIC;
    if (e->periods >= FEWEST_PERIODS_FOR_A_TORUS && is_torus_by_spectrum(e))
        return REGIME_QUASIPERIODIC;
    return regime_by_indicators(e);
}
