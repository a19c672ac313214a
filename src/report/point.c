/* All that is known of one point. */
#include <math.h>

#include "analysis/stability.h"
#include "report/report.h"
#include "sweep/oscillator.h"

/* Every dataset that has at most a matrix for each point. */
typedef struct {
    double of[POINT_DATASETS][STATE_SIZE * STATE_SIZE];
} facts;

static bool gather(const reader *file, size_t index, facts *f, failure *why) {
    for (dataset_id id = 0; id < POINT_DATASETS; id++) {
        f->of[id][0] = NAN;
        if (plan_yields(&file->plan, id) && dataset_is_brief(id) &&
            !reader_range(file, id, index, 1, f->of[id], why))
            return false;
    }
    return true;
}

static void print_regime(const facts *f, const recipe *r, FILE *out) {
    const regime kind = (regime)*f->of[DATASET_REGIME];
    const double period = *f->of[DATASET_PERIOD];
    if (kind == REGIME_PERIODIC)
        report_line(out, "regime", "periodic, with period %.0f (in forcing periods)", period);
    else if (kind == REGIME_UNCLEAR && *f->of[DATASET_STATUS] == STATUS_OK)
        report_line(out, "regime", "unclear; %s may settle it",
                    r->lyapunov ? "more --periods" : "an exponent");
    else
        report_line(out, "regime", "%s", regime_names[kind]);
}

static void print_exponents(const facts *f, FILE *out) {
    const double largest = *f->of[DATASET_LYAPUNOV], *spectrum = f->of[DATASET_SPECTRUM];
    if (isnan(largest))
        return;
    report_line(out, "exponent", "%s per unit time",
                report_estimate(largest, *f->of[DATASET_LYAPUNOV_ERROR]).text);
    if (!isnan(spectrum[0]) && !isnan(*f->of[DATASET_LYAPUNOV_TWIN]))
        report_line(out, "twin", "%.6g", *f->of[DATASET_LYAPUNOV_TWIN]);
    if (!isnan(spectrum[0]))
        report_line(out, "spectrum", "%.6g, %.6g", spectrum[0], spectrum[1]);
    if (*f->of[DATASET_REGIME] != REGIME_CHAOTIC)
        return;
    phrase line = {0};
    phrase_add(&line, "Lyapunov time %.4g", 1 / largest);
    if (!isnan(spectrum[0]))
        phrase_add(&line, ", Kaplan-Yorke dimension %.4f in the section (%.4f with time)",
                   kaplan_yorke_dimension(spectrum, STATE_SIZE),
                   kaplan_yorke_dimension(spectrum, STATE_SIZE) + 1);
    report_line(out, "chaos", "%s", line.text);
}

static void print_multipliers(const facts *f, const point *p, FILE *out) {
    const double *m = f->of[DATASET_MONODROMY], periods = *f->of[DATASET_PERIOD];
    if (*f->of[DATASET_REGIME] != REGIME_PERIODIC || isnan(m[0]))
        return;
    double complex pair[2];
    /* Liouville's formula gives the determinant. */
    floquet_multipliers(m[0] + m[3],
                        exp(-p->value[PARAMETER_DELTA] * oscillator_forcing_period(p) * periods),
                        pair);
    if (cimag(pair[0]) != 0)
        report_line(out, "stability", "Floquet multipliers %.6g +- %.6gi, of modulus %.6g",
                    creal(pair[0]), cimag(pair[0]), cabs(pair[0]));
    else
        report_line(out, "stability", "Floquet multipliers %.6g and %.6g", creal(pair[0]),
                    creal(pair[1]));
}

bool report_point(const reader *file, size_t index, FILE *out, failure *why) {
    facts f;
    point p;
    if (!gather(file, index, &f, why))
        return false;
    plan_point(&file->plan, index, &p);
    report_line(out, "status", "%s, at %.0f steps a period",
                status_names[(int)*f.of[DATASET_STATUS]], *f.of[DATASET_STEPS]);
    if (isnan(*f.of[DATASET_STATE]))
        return true;
    print_regime(&f, &file->plan.recipe, out);
    print_exponents(&f, out);
    print_multipliers(&f, &p, out);
    report_line(out, "orbit", "amplitude %.7g, ending at x = %.8g, v = %.8g",
                *f.of[DATASET_AMPLITUDE], f.of[DATASET_STATE][0], f.of[DATASET_STATE][1]);
    if (file->plan.basins)
        report_line(out, "attractor", "%.0f", *f.of[DATASET_ATTRACTOR]);
    return true;
}
