#include "plot/ruler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "plan/design_axes.h"
#include "plot/notation.h"

/* The value at a share of the way from a to b, as the picture shows it. */
static double between(const ruler *r, double a, double b, double share) {
    return r->logarithmic ? exp(log(a) + share * (log(b) - log(a))) : a + share * (b - a);
}

static void cut_evenly(ruler *r, span range, size_t bins) {
    r->bins = size_min(bins, MAX_BINS);
    for (size_t i = 0; i <= r->bins; i++)
        r->edge[i] = between(r, range.low, range.high, (double)i / (double)r->bins);
    for (size_t i = 0; i < r->bins; i++)
        r->centre[i] = between(r, r->edge[i], r->edge[i + 1], 0.5);
}

static int rising(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* A list may come in any order, and repeat itself. */
static void collect_values(ruler *r) {
    for (size_t i = 0; i < r->axis->count; i++)
        r->centre[i] = plan_axis_value(r->plan, r->axis, i);
    qsort(r->centre, r->axis->count, sizeof *r->centre, rising);
    r->bins = 1;
    for (size_t i = 1; i < r->axis->count; i++)
        if (r->centre[i] > r->centre[r->bins - 1])
            r->centre[r->bins++] = r->centre[i];
}

static void cut_around_values(ruler *r) {
    const double first = r->centre[0], last = r->centre[r->bins - 1];
    const double overhang = 0.5 / fmax((double)r->bins - 1, 6);
    r->edge[0] = between(r, first, last, -overhang);
    r->edge[r->bins] = between(r, first, last, 1 + overhang);
    for (size_t i = 1; i < r->bins; i++)
        r->edge[i] = between(r, r->centre[i - 1], r->centre[i], 0.5);
}

void ruler_along(ruler *r, const plan *p, const axis *a, size_t bins) {
    a = design_stand_in(p, a);
    const value rows = {.to = (double)(a->count - 1)};
    const value *v = a->id == AXIS_ROW ? &rows : &p->settings->parameters[a->id];
    const span range = {v->from, v->to};
    *r = (ruler){.plan = p, .axis = a, .logarithmic = v->kind == VALUE_LOG_RANGE && v->from > 0};
    if (span_width(range) <= 1e-13 * span_magnitude(range)) {
        cut_evenly(r, span_framed(range), 1);
    } else if (a->count > size_min(bins, MAX_BINS)) {
        cut_evenly(r, range, bins);
    } else {
        collect_values(r);
        cut_around_values(r);
    }
}

void ruler_over(ruler *r, span range, size_t bins) {
    *r = (ruler){0};
    cut_evenly(r, range, bins);
}

double ruler_value(const ruler *r, double share) {
    return between(r, r->edge[0], r->edge[r->bins], share);
}

size_t ruler_bin(const ruler *r, double x) {
    size_t first = 0;
    for (size_t count = r->bins; count > 1; count -= count / 2)
        first += x >= r->edge[first + count / 2] ? count / 2 : 0;
    return first;
}

size_t ruler_bin_of_point(const ruler *r, size_t index) {
    if (!r->axis)
        return 0;
    return ruler_bin(r, plan_axis_value(r->plan, r->axis, axis_index(r->axis, index)));
}

static bool is_short_number(double x) {
    enum { LONGEST_NUMBER = 6 };
    short_text number;
    return snprintf(number.text, sizeof number.text, "%g", fabs(x)) <= LONGEST_NUMBER &&
           !strchr(number.text, 'e');
}

/* Whether each value can have a tick of its own, with room for its number. */
static bool has_few_values(const ruler *r) {
    const double least_gap = span_width(ruler_range(r)) / 10;
    for (size_t i = 0; i < r->bins; i++)
        if ((i > 0 && r->centre[i] - r->centre[i - 1] < least_gap) ||
            !is_short_number(r->centre[i]))
            return false;
    return !r->logarithmic && least_gap > 1e-5 * span_magnitude(ruler_range(r));
}

/* A column that stands for the rows is not all that changes along them. */
static void name_companions(phrase *label, const plan *p, const axis *own) {
    enum { NAMED = 3 };
    int count = 0;
    for (int i = 0; i < p->along_rows_count; i++) {
        const axis *a = &p->along_rows[i];
        if (a != own && design_varies(p, a) && count++ <= NAMED)
            phrase_add(label, "%s%s", count == 1 ? ", with " : ", ",
                       count > NAMED ? "..." : notation_rename(p, a->name).text);
    }
    phrase_add(label, "%s", count ? " from the table" : "");
}

void ruler_set_scale(const ruler *r, canvas *c, const char *name, bool labelled) {
    phrase label = notation_axis(r->plan, r->axis);
    if (*name == 'x' && design_find(r->plan, r->axis->name))
        name_companions(&label, r->plan, r->axis);
    const bool angular = notation_is_angle(&r->plan->model, r->axis->variable);
    const spacing kind = r->logarithmic ? SCALE_LOGARITHMIC : angular ? SCALE_ANGULAR : SCALE_EVEN;
    const scale along = {ruler_range(r), labelled ? label.text : NULL, 9, kind};
    if (has_few_values(r))
        scale_set_marked(c, name, along, r->centre, r->bins);
    else
        scale_set(c, name, along);
}
