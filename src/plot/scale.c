#include "plot/scale.h"

#include <stdlib.h>

#include "base/portable.h"

/* Ratios between the ends of a logarithmic axis. */
enum { NEARLY_LINEAR = 5, MANY_DECADES = 500 };

/* In digits: the page's width, and the longest numbers for which its margin has room as it is. */
enum { PAGE_DIGITS = 92, MARGIN_DIGITS = 6 };

static const int round_factors[] = {1, 2, 5, 10};

static double round_step(span range, int ticks) {
    const double least = span_width(range) / ticks, decade = pow(10, floor(log10(least)));
    size_t i = 0;
    while (i + 1 < COUNT_OF(round_factors) && round_factors[i] * decade < least)
        i++;
    return round_factors[i] * decade;
}

/* Whether the numbers of even ticks are written out, without a power of ten. */
static bool is_plain(span range, double step) {
    return span_magnitude(range) < 1e6 && (span_magnitude(range) > 1e-3 || step > 0.9e-5);
}

static int leading_place(double x) {
    return (int)floor(log10(x) + 1e-9);
}

/* The characters in the longest of those numbers. */
static int number_length(span range, double step) {
    const double largest = fmax(step, step * floor(span_magnitude(range) / step + 1e-9));
    const bool plain = is_plain(range, step);
    const int first = plain && largest < 1 ? 0 : leading_place(largest);
    const int decimals = (plain ? 0 : first) - leading_place(step);
    const int rest = plain ? first : first < 0 ? 5 : 4; /* whole digits, or a power of ten */
    return (range.low <= -step) + 1 + (decimals > 0 ? 1 + decimals : 0) + rest;
}

static double choose_step(const canvas *c, const char *name, scale s) {
    const bool narrow = span_width(s.range) < 1e-4 * span_magnitude(s.range);
    int ticks = narrow ? 5 : s.ticks;
    if (c->medium->text)
        return round_step(s.range, (ticks + 2) * 2 / 3);
    const double digit = span_width(s.range) / (PAGE_DIGITS * (c->panel.right - c->panel.left));
    double step = round_step(s.range, ticks);
    while (*name == 'x' && ticks > 2 && step < (number_length(s.range, step) + 1) * digit)
        step = round_step(s.range, --ticks);
    return step;
}

void scale_mark(canvas *c, const char *name, const double *values, size_t count) {
    canvas_say(c, "set %stics (", name);
    for (size_t i = 0; i < count; i++)
        canvas_say(c, "%s%.16e", i ? "," : "", values[i]);
    canvas_say(c, ")\n");
}

static void mark_evenly(canvas *c, const char *name, span range, double step) {
    double values[32];
    size_t count = 0;
    for (const double first = ceil(range.low / step - 1e-9); count < COUNT_OF(values); count++)
        values[count] = (first + (double)count) * step + 0.0;
    scale_mark(c, name, values, count);
}

/* Left to itself gnuplot marks only the powers of ten, of which a short range may have none. */
static void mark_short_decades(canvas *c, const char *name, span range) {
    double values[12];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = round_factors[i % 3] * pow(10, floor(log10(range.low)) + floor((double)i / 3));
    scale_mark(c, name, values, COUNT_OF(values));
}

static phrase name_quarters_of_pi(int quarters) {
    const int common = quarters % 4 == 0 ? 4 : quarters % 2 == 0 ? 2 : 1;
    phrase out = {0};
    phrase_add(&out, "%s", quarters < 0 ? "-" : "");
    if (abs(quarters) != common)
        phrase_add(&out, "%d", abs(quarters) / common);
    phrase_add(&out, "%s", quarters ? "pi" : "");
    if (common < 4)
        phrase_add(&out, "/%d", 4 / common);
    return out;
}

static void mark_angles(canvas *c, const char *name, scale s) {
    const double quarter = FULL_TURN / 8, width = span_width(s.range) / quarter;
    int step = 1;
    while (width / step > s.ticks - 1)
        step *= 2;
    const int first = step * (int)ceil(s.range.low / quarter / step - 1e-9);
    canvas_say(c, "set %stics (", name);
    for (int k = first; k <= first + width + step; k += step) {
        canvas_quote(c, k > first ? "," : "", s.label ? name_quarters_of_pi(k).text : "", "");
        canvas_say(c, " %.16e", k * quarter);
    }
    canvas_say(c, ")\n");
}

static void set_numbers(canvas *c, const char *name, span range, double ratio, double step) {
    const double size = span_magnitude(range);
    canvas_say(c, "set format %s ", name);
    if (ratio >= MANY_DECADES && !c->medium->text)
        canvas_say(c, "'10^{%%T}'\n");
    else if (ratio < NEARLY_LINEAR && is_plain(range, step))
        canvas_say(c, "'%%.%df'\n", (int)fmax(-leading_place(step), 0));
    else
        canvas_say(c, "'%%.%d%c'\n", (int)fmax(log10(size / step) + 2, 6),
                   c->medium->text ? 'g' : 'h');
}

static void set_label(canvas *c, const char *name, const char *label) {
    if (c->medium->text && *name == 'y') { /* text cannot be turned */
        canvas_quote(c, "set label", label, " at graph 0,1 offset 1,0 front\n");
        return;
    }
    canvas_say(c, "set %s", name);
    canvas_quote(c, "label", label, "\n");
}

/* gnuplot leaves a gap beside the numbers, so long ones would push its label off the page. The
 * blank label keeps room for ours where gnuplot chooses the margin. */
static void set_label_at_edge(canvas *c, const char *label) {
    canvas_quote(c, "set ylabel ' '\nset label", label, "");
    canvas_say(c, " at screen %g, graph 0.5 center rotate\n", c->panel.left - PAGE_LEFT + 0.013);
}

void scale_set(canvas *c, const char *name, scale s) {
    const double ratio = s.spacing == SCALE_LOGARITHMIC ? s.range.high / s.range.low : 1;
    const double step = choose_step(c, name, s);
    canvas_say(c, "set %srange [%.16e:%.16e]\n", name, s.range.low, s.range.high);
    if (s.spacing == SCALE_LOGARITHMIC)
        canvas_say(c, "set logscale %s\n", name);
    if (s.spacing == SCALE_ANGULAR && span_width(s.range) > 2.5 && span_magnitude(s.range) < 100)
        mark_angles(c, name, s);
    else if (ratio < NEARLY_LINEAR)
        mark_evenly(c, name, s.range, step);
    else if (ratio < MANY_DECADES)
        mark_short_decades(c, name, s.range);
    if (s.label) {
        set_numbers(c, name, s.range, ratio, step);
        if (*name == 'y' && !c->medium->text && ratio < NEARLY_LINEAR &&
            number_length(s.range, step) > MARGIN_DIGITS)
            set_label_at_edge(c, s.label);
        else
            set_label(c, name, s.label);
    } else {
        canvas_say(c, "set format %s ''\n", name);
    }
}
