#include <math.h>
#include <stdarg.h>

#include "plan/design_axes.h"
#include "plan/wording.h"
#include "report/report.h"
#include "report/survey.h"
#include "report/walk.h"

enum { LISTED_POINTS = 12 }; /* a sweep of no more is shown point by point */

void report_line(FILE *out, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(out, "%-11s ", label);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    va_end(arguments);
}

phrase report_estimate(double estimate, double error) {
    phrase text = {0};
    const double decimals = 1 - floor(log10(error));
    if (decimals > 7 && fabs(estimate) < error / 10) /* which would be a row of zeros */
        phrase_add(&text, "0 +- %.2g", error);
    else if (decimals >= 0 && decimals <= 12)
        phrase_add(&text, "%.*f +- %.*f", (int)decimals, estimate, (int)decimals, error);
    else
        phrase_add(&text, "%.6g +- %.2g", estimate, error);
    return text;
}

static void add_share(phrase *line, size_t count, size_t total, const char *name) {
    if (count > 0)
        phrase_add(line, "%s%zu %s (%.3g%%)", *line->text ? ", " : "", count, name,
                   100 * (double)count / (double)total);
}

static void print_counts(const survey *s, FILE *out) {
    static const regime order[] = {REGIME_CHAOTIC, REGIME_PERIODIC, REGIME_QUASIPERIODIC,
                                   REGIME_EQUILIBRIUM, REGIME_UNCLEAR};
    phrase regimes = {0}, flags = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        add_share(&regimes, s->regimes[order[i]], s->points, regime_names[order[i]]);
    for (int i = STATUS_OK + 1; i < STATUS_COUNT; i++)
        add_share(&flags, s->statuses[i], s->points, status_names[i]);
    if (*regimes.text)
        report_line(out, "regimes", "%s", regimes.text);
    if (*flags.text)
        report_line(out, "flagged", "%s", flags.text);
}

static bool print_extreme(const reader *file, const selection *at, size_t index, const char *label,
                          const char *which, FILE *out, failure *why) {
    finding f;
    if (!walk_to(file, index, &f, why))
        return false;
    report_line(out, label, "%s %s at %s", which, report_estimate(f.exponent, f.error).text,
                wording_place(&file->plan, index, ~at->fixed).text);
    return true;
}

static bool print_exponents(const reader *file, const selection *at, const survey *s, FILE *out,
                            failure *why) {
    if (s->highest == NO_POINT)
        return true;
    if (!print_extreme(file, at, s->highest, "exponent", "highest", out, why) ||
        !print_extreme(file, at, s->lowest, "", "lowest", out, why))
        return false;
    const axis *axes[MAX_AXES];
    const moments *m = &s->exponents;
    const double deviation = moments_deviation(m);
    if (selection_free_axes(at, &file->plan, axes) == 1 && axes[0]->id == AXIS_MEMBER &&
        m->count > 1)
        report_line(out, "", "mean %s, standard deviation %.2g",
                    report_estimate(m->mean, deviation / sqrt(m->count)).text, deviation);
    return true;
}

static bool print_listed_point(const reader *file, size_t index, unsigned axes, FILE *out,
                               failure *why) {
    finding f;
    if (!walk_to(file, index, &f, why))
        return false;
    phrase line = wording_place(&file->plan, index, axes);
    phrase_add(&line, ": %s", kind_name(f.kind));
    if (f.kind == REGIME_PERIODIC)
        phrase_add(&line, ", period %.0f", f.period);
    if (f.kind == KIND_STOPPED)
        phrase_add(&line, " at t = %.9g", f.time_run);
    if (!kind_is_flag(f.kind) && isfinite(f.exponent))
        phrase_add(&line, ", exponent %s", report_estimate(f.exponent, f.error).text);
    report_line(out, "point", "%s", line.text);
    return true;
}

static bool print_structure(const reader *file, const selection *at, FILE *out, failure *why) {
    const axis *axes[MAX_AXES];
    const int count = selection_free_axes(at, &file->plan, axes);
    const axis *along = count == 0 ? NULL : design_stand_in(&file->plan, axes[0]);
    if (count == 1 && axis_is_parameter(along))
        return report_intervals(file, at, along, out, why);
    if (count == 2 && axes[0] == file->plan.chained && axes[1]->id == AXIS_DIRECTION)
        return report_hysteresis(file, at, along, out, why);
    return true;
}

bool report_summary(const reader *file, const selection *at, FILE *out, failure *why) {
    const plan *p = &file->plan;
    const size_t points = selection_points(at, p);
    survey s;
    if (p->followed_count > 0)
        return report_branches(file, at, out, why) && report_measures(file, at, out, why);
    if (!survey_take(file, at, &s, why))
        return false;
    if (s.beyond_target > 0)
        report_line(
            out, "target", "%zu of %zu point%s did not reach an error bar of %g; allow more %s",
            s.beyond_target, points, plural(points), p->spec.target, p->model.kind->length_option);
    if (points == 1)
        return report_point(file, at->index, out, why) && report_measures(file, at, out, why);
    print_counts(&s, out);
    if (s.regimes[REGIME_UNCLEAR] > 0)
        report_line(out, "unclear", "%s", report_advice(p).text);
    for (size_t k = 0; points <= LISTED_POINTS && k < points; k++)
        if (!print_listed_point(file, selection_index(at, p, k), ~at->fixed, out, why))
            return false;
    if (!print_exponents(file, at, &s, out, why) || !print_structure(file, at, out, why) ||
        !report_measures(file, at, out, why))
        return false;
    if (file->awaits_basins)
        report_line(out, "basins", "not yet: they are found at the end of the run");
    return !p->basins || report_basins(file, at, out, why);
}
