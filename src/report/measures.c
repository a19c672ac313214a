/* The users' measures and the indicators, for one point or over a sweep. */
#include <math.h>

#include "analysis/moments.h"
#include "plan/wording.h"
#include "report/report.h"
#include "report/scan.h"

#define MOST_AT_THE_TOP 0.01 /* of the power, in the last quarter of the frequencies */

enum { LOWEST_BINS = 4 };

typedef struct {
    moments all;
    double least, most, error; /* the last of the first point */
    size_t at_least, at_most;
} range;

typedef struct {
    range of[MAX_COLUMNS];
    double loudest;            /* the frequency of the first point's strongest line */
    size_t too_fast, too_slow; /* points whose power lies at an end of the frequencies */
} ranges;

static bool is_listed(const column *c) {
    return c->width > 0 &&
           (c->role == ROLE_MEASURE || c->role == ROLE_SALI || c->role == ROLE_MEGNO);
}

static bool has_error(const column_list *list, column_id id) {
    return id + 1 < list->count && list->at[id + 1].role == ROLE_MEASURE_ERROR;
}

static void add_point(const scan *s, column_id id, size_t i, range *r) {
    const double x = scan_value(s, id, i, 0);
    if (isnan(x))
        return;
    if (r->all.count == 0 && has_error(&s->file->plan.columns, id))
        r->error = scan_value(s, id + 1, i, 0);
    if (r->all.count == 0 || x < r->least)
        r->least = x, r->at_least = scan_index(s, i);
    if (r->all.count == 0 || x > r->most)
        r->most = x, r->at_most = scan_index(s, i);
    moments_add(&r->all, x);
}

static void judge_spectrum(const scan *s, size_t i, ranges *found) {
    const size_t bins = s->width[COLUMN_POWER];
    double all = 0, low = 0, high = 0;
    for (size_t k = 0; k < bins; k++) {
        const double power = scan_value(s, COLUMN_POWER, i, k);
        all += power, low += k < LOWEST_BINS ? power : 0, high += k > bins * 3 / 4 ? power : 0;
    }
    found->too_slow += low > all / 2, found->too_fast += high > MOST_AT_THE_TOP * all;
}

static bool visit(void *user, const scan *s) {
    ranges *found = user;
    const plan *p = &s->file->plan;
    for (column_id id = 0; id < p->columns.count; id++)
        for (size_t i = 0; is_listed(&p->columns.at[id]) && i < s->count; i++)
            add_point(s, id, i, &found->of[id]);
    for (size_t i = 0; i < s->count; i++)
        judge_spectrum(s, i, found);
    double highest = 0;
    for (size_t k = 0; k < s->width[COLUMN_POWER]; k++)
        if (scan_value(s, COLUMN_POWER, 0, k) > highest)
            highest = scan_value(s, COLUMN_POWER, 0, k),
            found->loudest = extent_value(&p->spec, EXTENT_FREQUENCY, k);
    return true;
}

static const char *transient_hint(const plan *p) {
    return p->spec.transient > 0 ? " after the transient" : "";
}

static void print_one(const column *c, const range *r, const char *hint, FILE *out) {
    if (r->all.count == 0)
        report_line(out, "measure", "%s has no value%s", c->name, hint);
    else if (r->error > 1e-8 * fabs(r->most) && r->error > 1e-12)
        report_line(out, "measure", "%s = %s", c->name, report_estimate(r->most, r->error).text);
    else
        report_line(out, "measure", "%s = %.8g", c->name, r->most);
}

static void print_range(const plan *p, const selection *at, const column *c, const range *r,
                        FILE *out) {
    const axis *axes[MAX_AXES];
    const size_t missing = selection_points(at, p) - (size_t)r->all.count;
    const double deviation = moments_deviation(&r->all);
    phrase line = {0};
    if (selection_free_axes(at, p, axes) == 1 && axes[0]->id == AXIS_MEMBER && r->all.count > 1)
        phrase_add(&line, "mean %s, standard deviation %.3g",
                   report_estimate(r->all.mean, deviation / sqrt(r->all.count)).text, deviation);
    else if (r->all.count > 0)
        phrase_add(&line, "lowest %.7g at %s; highest %.7g at %s", r->least,
                   wording_place(p, r->at_least, ~at->fixed).text, r->most,
                   wording_place(p, r->at_most, ~at->fixed).text);
    if (missing > 0)
        phrase_add(&line, "%sno value at %zu point%s%s", *line.text ? "; " : "", missing,
                   plural(missing), transient_hint(p));
    report_line(out, "measure", "%s: %s", c->name, line.text);
}

bool report_measures(const reader *file, const selection *at, FILE *out, failure *why) {
    const plan *p = &file->plan;
    const bool single = selection_points(at, p) == 1;
    ranges found = {.loudest = NAN};
    uint64_t wanted = 0;
    for (column_id id = 0; id < p->columns.count; id++)
        if (p->columns.at[id].width > 0 && p->columns.at[id].role != ROLE_NONE)
            wanted |= SCAN_OF(id);
    if (wanted && !scan_file(file, at, wanted, visit, &found, why))
        return false;
    for (column_id id = 0; id < p->columns.count; id++)
        if (is_listed(&p->columns.at[id]) && single)
            print_one(&p->columns.at[id], &found.of[id], transient_hint(p), out);
        else if (is_listed(&p->columns.at[id]))
            print_range(p, at, &p->columns.at[id], &found.of[id], out);
    if (found.too_fast + found.too_slow > 0 && !p->model.kind->iterated) /* which has them all */
        report_line(out, "power",
                    "%zu point%s too fast for these frequencies, and %zu too slow; raise or lower "
                    "--power-limit %.4g",
                    found.too_fast, found.too_fast == 1 ? " is" : "s are", found.too_slow,
                    p->spec.highest_frequency);
    if (single && !isnan(found.loudest))
        report_line(out, "power", "strongest at the angular frequency %.4g, among 0 to %.4g",
                    found.loudest, p->spec.highest_frequency);
    return true;
}
