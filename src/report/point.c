/* All that is known of one point. */
#include <math.h>
#include <string.h>

#include "analysis/stability.h"
#include "plan/binding.h"
#include "plan/wording.h"
#include "report/report.h"

/* Every dataset that has at most a matrix for each point. */
enum { MOST_LISTED = 16 }; /* numbers on a line */

typedef struct {
    double of[MAX_COLUMNS][MAX_MATRIX_DIM * MAX_MATRIX_DIM];
} facts;

static bool gather(const reader *file, size_t index, facts *f, failure *why) {
    for (column_id id = 0; id < file->plan.columns.count; id++) {
        f->of[id][0] = NAN;
        if (column_is_brief(&file->plan.columns.at[id]) &&
            !reader_range(file, id, index, 1, f->of[id], why))
            return false;
    }
    return true;
}

phrase report_advice(const plan *p) {
    const phrase angles = binding_likely_angles(p);
    phrase advice = {0};
    if (plan_is_noisy(p) && p->spec.lyapunov)
        phrase_add(&advice, "noise leaves no cycle or torus, so read the sign of the exponent");
    else if (p->spec.lyapunov & WITH_JACOBIAN)
        phrase_add(&advice, "more %s may settle it", p->model.kind->length_option);
    else
        phrase_add(&advice, "more %s or --lyapunov both may settle it",
                   p->model.kind->length_option);
    if (*angles.text)
        phrase_add(&advice, "; if an angle rotates, add --angle %s", angles.text);
    return advice;
}

static void print_regime(const facts *f, const plan *p, FILE *out) {
    const regime kind = (regime)*f->of[COLUMN_REGIME];
    const bool missed = p->model.kind->segmented && isnan(*f->of[COLUMN_SECTION]);
    phrase line = {0};
    phrase_add(&line, "%s", regime_names[kind]);
    if (kind == REGIME_PERIODIC)
        phrase_add(&line, ", with period %.0f (in %s)", *f->of[COLUMN_PERIOD],
                   p->model.kind->period_unit);
    if (!isnan(*f->of[COLUMN_CYCLE_TIME]) && p->model.kind->segmented)
        phrase_add(&line, " and cycle time %.8g", *f->of[COLUMN_CYCLE_TIME]);
    if (kind == REGIME_UNCLEAR && *f->of[COLUMN_STATUS] != STATUS_OK)
        phrase_add(&line, ", as the point is flagged");
    else if (kind == REGIME_UNCLEAR)
        phrase_add(&line, "; %s%s",
                   missed ? "the orbit missed the section, so try another --section, or " : "",
                   report_advice(p).text);
    report_line(out, "regime", "%s", line.text);
}

static void print_spectrum(const double *exponents, int count, FILE *out) {
    for (int first = 0; first < count; first += MOST_LISTED) {
        phrase list = {0};
        for (int i = first; i < count && i < first + MOST_LISTED; i++)
            phrase_add(&list, "%s%.6g", i > first ? ", " : "", exponents[i]);
        report_line(out, first ? "" : "spectrum", "%s", list.text);
    }
}

static void print_exponents(const facts *f, const model *m, FILE *out) {
    const double largest = *f->of[COLUMN_LYAPUNOV], *spectrum = f->of[COLUMN_SPECTRUM];
    if (isnan(largest))
        return;
    report_line(out, "exponent", "%s %s",
                report_estimate(largest, *f->of[COLUMN_LYAPUNOV_ERROR]).text, m->kind->rate_unit);
    if (!isnan(spectrum[0]) && !isnan(*f->of[COLUMN_LYAPUNOV_TWIN]))
        report_line(out, "twin", "%.6g", *f->of[COLUMN_LYAPUNOV_TWIN]);
    int count = 0;
    while (count < m->exponents && !isnan(spectrum[count]))
        count++;
    print_spectrum(spectrum, count, out);
    if (count > 0 && count < m->exponents && m->kind->delayed)
        report_line(out, "", "the rest are too far below these for the step and the delay");
    if (*f->of[COLUMN_REGIME] != REGIME_CHAOTIC)
        return;
    phrase line = {0};
    phrase_add(&line, "Lyapunov time %.4g", 1 / largest);
    const double dimension = isnan(spectrum[0]) ? NAN : kaplan_yorke_dimension(spectrum, count);
    const bool known = dimension < count || (dimension == m->dimension && !m->kind->delayed);
    if (known)
        phrase_add(&line, ", Kaplan-Yorke dimension %.4f", dimension);
    if (known && m->frequency >= 0)
        phrase_add(&line, " in the section (%.4f with time)", dimension + 1);
    report_line(out, "chaos", "%s", line.text);
}

/* A file of release 0.1.0 has only the monodromy. */
static multiplier_list multipliers_of(const facts *f, const plan *p, size_t index) {
    const int n = p->model.dimension;
    multiplier_list found;
    stability_unknown(n, &found);
    if (plan_width(p, COLUMN_MULTIPLIER_REAL) && plan_width(p, COLUMN_MULTIPLIER_IMAG)) {
        memcpy(found.real, f->of[COLUMN_MULTIPLIER_REAL], sizeof found.real);
        memcpy(found.imaginary, f->of[COLUMN_MULTIPLIER_IMAG], sizeof found.imaginary);
    } else if (*f->of[COLUMN_REGIME] == REGIME_PERIODIC) {
        point at;
        plan_point(p, index, &at);
        const forecast o = spec_forecast(&p->spec, &at);
        stability_of_cycle(n, f->of[COLUMN_MONODROMY],
                           -o.damping * o.period * *f->of[COLUMN_PERIOD], &found);
    }
    return found;
}

phrase report_multipliers(const multiplier_list *m, int n, bool steady) {
    phrase line = {0};
    n += n == 1 && m->imaginary[0] != 0; /* which brings its conjugate */
    phrase_add(&line, "%s%s", steady ? "eigenvalue" : "Floquet multiplier", plural((size_t)n));
    for (int i = 0; i < n; i += 1 + (m->imaginary[i] != 0)) {
        const bool last = i + 1 + (m->imaginary[i] != 0) >= n;
        phrase_add(&line, "%s %.6g", i == 0 ? "" : last ? " and" : ",", m->real[i]);
        if (m->imaginary[i] != 0)
            phrase_add(&line, " +- %.6gi", m->imaginary[i]);
    }
    if (n == 2 && m->imaginary[0] != 0 && !steady)
        phrase_add(&line, ", of modulus %.6g", hypot(m->real[0], m->imaginary[0]));
    return line;
}

static void print_multipliers(const facts *f, const plan *p, size_t index, FILE *out) {
    const multiplier_list m = multipliers_of(f, p, index);
    const int n = p->model.exponents < MOST_LISTED ? p->model.exponents : MOST_LISTED;
    point at;
    double jacobian[MAX_DIM * MAX_DIM], rates[MAX_DIM];
    plan_point(p, index, &at);
    const bool steady = *f->of[COLUMN_REGIME] == REGIME_EQUILIBRIUM &&
                        model_jacobian(&p->model, &at, jacobian, rates);
    if (!isnan(m.real[0]))
        report_line(out, "stability", "%s", report_multipliers(&m, n, steady).text);
}

static bool ended_early(const facts *f, const plan *p, size_t index) {
    point at;
    plan_point(p, index, &at);
    return *f->of[COLUMN_TIME_RUN] < spec_duration(&p->spec, &at) * (1 - 1e-12);
}

static void print_status(const facts *f, const plan *p, size_t index, FILE *out) {
    const status verdict = (status)*f->of[COLUMN_STATUS];
    const double used = *f->of[COLUMN_METHOD];
    const method *by = isnan(used) ? p->spec.method : &methods[(int)used];
    const char *mean = by->adaptive ? "mean " : "";
    phrase line = {0};
    phrase_add(&line, "%s", status_names[verdict]);
    const model_kind *kind = p->model.kind;
    const bool lost =
        by->driver ? isnan(*f->of[COLUMN_STATE]) : verdict != STATUS_OK && by->adaptive;
    if (lost && verdict != STATUS_PENDING)
        phrase_add(&line, " at %s = %.9g", kind->time_symbol, *f->of[COLUMN_TIME_RUN]);
    else if (verdict != STATUS_PENDING && plan_width(p, COLUMN_DT))
        phrase_add(&line, ", at a %sstep of %.6g", mean, *f->of[COLUMN_DT]);
    else if (verdict != STATUS_PENDING && !kind->iterated)
        phrase_add(&line, ", at %.0f steps a period", *f->of[COLUMN_STEPS]);
    if (verdict != STATUS_PENDING && p->spec.automatic)
        phrase_add(&line, ", by %s", by->name);
    if (verdict == STATUS_OK && ended_early(f, p, index))
        phrase_add(&line, "; ended at %s = %.6g, with its answer known", kind->time_symbol,
                   *f->of[COLUMN_TIME_RUN]);
    report_line(out, "status", "%s", line.text);
}

bool report_point(const reader *file, size_t index, FILE *out, failure *why) {
    facts f = {0};
    if (!gather(file, index, &f, why))
        return false;
    const model *m = &file->plan.model;
    print_status(&f, &file->plan, index, out);
    if (*f.of[COLUMN_STATUS] == STATUS_STOPPED)
        report_line(out, "orbit", "ending at %s", wording_state(m, f.of[COLUMN_STATE], 8).text);
    if (isnan(*f.of[COLUMN_STATE]) || *f.of[COLUMN_STATUS] == STATUS_STOPPED)
        return true;
    print_regime(&f, &file->plan, out);
    print_exponents(&f, m, out);
    print_multipliers(&f, &file->plan, index, out);
    report_line(out, "orbit", "amplitude %.7g, ending at %s", *f.of[COLUMN_AMPLITUDE],
                wording_state(m, f.of[COLUMN_STATE], 8).text);
    if (file->plan.basins)
        report_line(out, "attractor", "%.0f", *f.of[COLUMN_ATTRACTOR]);
    return true;
}
