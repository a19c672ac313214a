/* All that is known of one point. */
#include <math.h>

#include "analysis/stability.h"
#include "report/report.h"
#include "sweep/wording.h"

/* Every dataset that has at most a matrix for each point. */
typedef struct {
    double of[POINT_DATASETS][MAX_DIM * MAX_DIM];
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
        report_line(out, "regime", "periodic, with period %.0f (in %s)", period,
                    r->model->flow ? "crossings of the section" : "forcing periods");
    else if (kind == REGIME_UNCLEAR && r->model->flow && isnan(*f->of[DATASET_SECTION]))
        report_line(out, "regime",
                    "unclear; the orbit missed the section, so try another --section");
    else if (kind == REGIME_UNCLEAR && *f->of[DATASET_STATUS] == STATUS_OK)
        report_line(out, "regime", "unclear; %s may settle it",
                    !r->lyapunov     ? "an exponent"
                    : r->model->flow ? "more --time"
                                     : "more --periods");
    else
        report_line(out, "regime", "%s", regime_names[kind]);
}

static phrase listed(const double *numbers, int count) {
    phrase list = {0};
    for (int i = 0; i < count; i++)
        phrase_add(&list, "%s%.6g", i ? ", " : "", numbers[i]);
    return list;
}

static void print_exponents(const facts *f, const model *m, FILE *out) {
    const double largest = *f->of[DATASET_LYAPUNOV], *spectrum = f->of[DATASET_SPECTRUM];
    if (isnan(largest))
        return;
    report_line(out, "exponent", "%s per unit time",
                report_estimate(largest, *f->of[DATASET_LYAPUNOV_ERROR]).text);
    if (!isnan(spectrum[0]) && !isnan(*f->of[DATASET_LYAPUNOV_TWIN]))
        report_line(out, "twin", "%.6g", *f->of[DATASET_LYAPUNOV_TWIN]);
    if (!isnan(spectrum[0]))
        report_line(out, "spectrum", "%s", listed(spectrum, m->dimension).text);
    if (*f->of[DATASET_REGIME] != REGIME_CHAOTIC)
        return;
    phrase line = {0};
    phrase_add(&line, "Lyapunov time %.4g", 1 / largest);
    const double dimension =
        isnan(spectrum[0]) ? NAN : kaplan_yorke_dimension(spectrum, m->dimension);
    if (!isnan(dimension))
        phrase_add(&line, ", Kaplan-Yorke dimension %.4f", dimension);
    if (!isnan(dimension) && !m->flow)
        phrase_add(&line, " in the section (%.4f with time)", dimension + 1);
    report_line(out, "chaos", "%s", line.text);
}

static void print_multipliers(const facts *f, const recipe *r, const point *p, FILE *out) {
    const double *m = f->of[DATASET_MONODROMY], *spectrum = f->of[DATASET_SPECTRUM];
    const double time = recipe_period(r, p) * *f->of[DATASET_PERIOD];
    const int n = r->model->dimension;
    if (*f->of[DATASET_REGIME] != REGIME_PERIODIC || isnan(m[0]))
        return;
    if (n != 2) {
        double moduli[MAX_DIM];
        for (int i = 0; i < n; i++)
            moduli[i] = exp(spectrum[i] * time);
        report_line(out, "stability", "Floquet multipliers of moduli %s", listed(moduli, n).text);
        return;
    }
    double complex pair[2];
    /* By Liouville's formula the exponents give the determinant. */
    const double damping = model_outlook(r, p).damping;
    floquet_multipliers(m[0] + m[3],
                        exp((isnan(damping) ? spectrum[0] + spectrum[1] : -damping) * time), pair);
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
    const model *m = &file->plan.model;
    const char *verdict = status_names[(int)*f.of[DATASET_STATUS]];
    if (*f.of[DATASET_STATUS] == STATUS_PENDING)
        report_line(out, "status", "%s", verdict);
    else if (m->flow)
        report_line(out, "status", "%s, at a step of %.6g", verdict, *f.of[DATASET_DT]);
    else
        report_line(out, "status", "%s, at %.0f steps a period", verdict, *f.of[DATASET_STEPS]);
    if (isnan(*f.of[DATASET_STATE]))
        return true;
    print_regime(&f, &file->plan.recipe, out);
    print_exponents(&f, m, out);
    print_multipliers(&f, &file->plan.recipe, &p, out);
    report_line(out, "orbit", "amplitude %.7g, ending at %s", *f.of[DATASET_AMPLITUDE],
                wording_state(m, f.of[DATASET_STATE], 8).text);
    if (file->plan.basins)
        report_line(out, "attractor", "%.0f", *f.of[DATASET_ATTRACTOR]);
    return true;
}
