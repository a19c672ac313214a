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
    r->bins = size_min(bins, MAX_BINS), r->range = range;
    for (size_t i = 0; i <= r->bins; i++)
        r->edge[i] = between(r, range.low, range.high, (double)i / (double)r->bins);
    for (size_t i = 0; i < r->bins; i++)
        r->centre[i] = between(r, r->edge[i], r->edge[i + 1], 0.5);
}

static int rising(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* With the nearest value beyond each end, so that curves and cells reach the frame. */
static span widen(const ruler *r, span zoom, span whole, size_t *count) {
    span out = whole;
    for (size_t i = 0; i < r->axis->count; i++) {
        const double x = plan_axis_value(r->plan, r->axis, i);
        out.low = x <= zoom.low ? fmax(out.low, x) : out.low;
        out.high = x >= zoom.high ? fmin(out.high, x) : out.high;
    }
    *count = 0;
    for (size_t i = 0; i < r->axis->count; i++)
        *count += span_holds(out, plan_axis_value(r->plan, r->axis, i));
    return out;
}

/* A list may come in any order, and repeat itself. False if it has under two values there. */
static bool collect_values(ruler *r, span within) {
    size_t count = 0;
    for (size_t i = 0; i < r->axis->count && count < MAX_BINS; i++)
        if (!r->zoomed || span_holds(within, plan_axis_value(r->plan, r->axis, i)))
            r->centre[count++] = plan_axis_value(r->plan, r->axis, i);
    qsort(r->centre, count, sizeof *r->centre, rising);
    r->bins = 1;
    for (size_t i = 1; i < count; i++)
        if (r->centre[i] > r->centre[r->bins - 1])
            r->centre[r->bins++] = r->centre[i];
    return r->bins > 1;
}

static void cut_around_values(ruler *r) {
    const double first = r->centre[0], last = r->centre[r->bins - 1];
    const double overhang = 0.5 / fmax((double)r->bins - 1, 6);
    r->edge[0] = between(r, first, last, -overhang);
    r->edge[r->bins] = between(r, first, last, 1 + overhang);
    for (size_t i = 1; i < r->bins; i++)
        r->edge[i] = between(r, r->centre[i - 1], r->centre[i], 0.5);
}

static void cut(ruler *r, span range, size_t bins) {
    if (span_width(range) <= 1e-13 * span_magnitude(range)) {
        cut_evenly(r, span_framed(range), 1);
    } else if (r->values > size_min(bins, MAX_BINS) || !collect_values(r, range)) {
        cut_evenly(r, range, bins);
    } else {
        cut_around_values(r);
        r->range = (span){r->edge[0], r->edge[r->bins]};
    }
}

/* Of the values below `high`, or else far below it. */
static double least_positive(const ruler *r, double high) {
    double least = high;
    for (size_t i = 0; r->values < SIZE_MAX && i < r->axis->count; i++) {
        const double x = plan_axis_value(r->plan, r->axis, i);
        least = x > 0 ? fmin(least, x) : least;
    }
    return least < high ? least : high / SCALE_USUAL_DEPTH;
}

static void zoom(ruler *r, side_wish *wish, span whole, size_t bins) {
    span wanted = wish_range(wish, whole);
    if (wish->spacing == AS_LOGARITHMIC && wanted.low <= 0 && wanted.high > 0)
        wanted.low = least_positive(r, wanted.high);
    const bool meets = wanted.low <= whole.high && wanted.high >= whole.low;
    r->zoomed = true, wish->met |= meets, wish->missed |= !meets;
    if (wish->spacing != AS_USUAL)
        r->logarithmic = wish->spacing == AS_LOGARITHMIC;
    r->logarithmic = r->logarithmic && wanted.low > 0;
    span part = r->values == SIZE_MAX ? wanted : widen(r, wanted, whole, &r->values);
    if (r->values > bins || (r->logarithmic && part.low <= 0))
        part = (span){fmax(wanted.low, whole.low), fmin(wanted.high, whole.high)};
    cut(r, meets ? part : wanted, bins);
    r->range = wish_range(wish, r->range);
}

void ruler_along(ruler *r, const canvas *c, side_id side, const plan *p, const axis *a,
                 size_t bins) {
    a = design_stand_in(p, a);
    const value rows = {.to = (double)(a->count - 1)};
    const value *v = axis_is_parameter(a) ? &p->settings->parameters[a->id] : &rows;
    const span range = {v->from, v->to};
    side_wish *wish = wishes_claim(c->wishes, side, ruler_label(p, a, side).text);
    *r = (ruler){.plan = p,
                 .axis = a,
                 .logarithmic = v->kind == VALUE_LOG_RANGE && v->from > 0,
                 .values = a->count};
    if (wish && wish->ranged)
        zoom(r, wish, range, size_min(bins, MAX_BINS));
    else
        cut(r, range, bins);
}

void ruler_over(ruler *r, span range, size_t bins) {
    ruler_over_scale(r, (scale){range, NULL, 0, SCALE_EVEN}, bins);
}

void ruler_over_scale(ruler *r, scale s, size_t bins) {
    *r = (ruler){.logarithmic = s.spacing == SCALE_LOGARITHMIC};
    cut_evenly(r, s.range, bins);
}

double ruler_value(const ruler *r, double share) {
    return between(r, r->range.low, r->range.high, share);
}

size_t ruler_bin(const ruler *r, double x) {
    size_t first = 0;
    for (size_t count = r->bins; count > 1; count -= count / 2)
        first += x >= r->edge[first + count / 2] ? count / 2 : 0;
    return first;
}

size_t ruler_find(const ruler *r, double x) {
    const span all = {r->edge[0], r->edge[r->bins]};
    const double rounding = 1e-14 * (r->logarithmic ? fabs(x) : span_magnitude(all));
    return x >= all.low - rounding && x <= all.high + rounding ? ruler_bin(r, x) : NO_BIN;
}

size_t ruler_bin_of_point(const ruler *r, size_t index) {
    if (!r->axis)
        return 0;
    return ruler_find(r, plan_axis_value(r->plan, r->axis, axis_index(r->axis, index)));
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

phrase ruler_label(const plan *p, const axis *a, side_id side) {
    phrase label = notation_axis(p, a);
    if (side == SIDE_X && design_find(p, a->name))
        name_companions(&label, p, a);
    return label;
}

void ruler_set_scale(const ruler *r, canvas *c, const char *name, bool labelled) {
    const phrase label = ruler_label(r->plan, r->axis, *name == 'x' ? SIDE_X : SIDE_Y);
    const bool angular = notation_is_angle(&r->plan->model, r->axis->variable);
    const spacing kind = r->logarithmic ? SCALE_LOGARITHMIC : angular ? SCALE_ANGULAR : SCALE_EVEN;
    const scale along = {ruler_range(r), labelled ? label.text : NULL, 9, kind};
    if (!r->zoomed && has_few_values(r))
        scale_set_marked(c, name, along, r->centre, r->bins);
    else
        scale_set(c, name, along);
}
