#include "plot/scale.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "plot/ticks.h"
#include "plot/typeset.h"

/* Ratios between the ends of a logarithmic axis. */
enum { NEARLY_LINEAR = 5, MANY_DECADES = 500 };

/* The page's width in digits, and its height in ems. */
enum { PAGE_DIGITS = 92, PAGE_HEIGHT_EMS = 37 };

/* The longest numbers for which the left margin has room as it is. */
enum { MARGIN_DIGITS = 6 };

static double ratio_of(scale s) {
    return s.spacing == SCALE_LOGARITHMIC ? s.range.high / s.range.low : 1;
}

static void mark_values(canvas *c, const char *name, const double *values, size_t count) {
    canvas_say(c, "set %stics (", name);
    for (size_t i = 0; i < count; i++)
        canvas_say(c, "%s%g", i ? ", " : "", values[i]);
    canvas_say(c, ")\n");
}

/* A step is easier to edit than a list. */
static bool goes_by_step(const canvas *c, scale s, const ticks *t) {
    return c->editable && s.spacing != SCALE_LOGARITHMIC && t->count > 1 && !t->power &&
           t->offset == 0;
}

static void mark_by_step(canvas *c, const char *name, const ticks *t, bool numbered) {
    const char *point = strchr(t->number[0].text, '.');
    canvas_say(c, "set %stics %.3g; set format %s '", name, t->place[1] - t->place[0], name);
    if (numbered)
        canvas_say(c, "%%.%zuf", point ? strlen(point + 1) : 0);
    canvas_say(c, "'\n");
}

static ticks mark_evenly(canvas *c, const char *name, scale s) {
    const bool narrow = span_width(s.range) < 1e-4 * span_magnitude(s.range);
    const double room = *name == 'x' ? 1 : fmin(c->medium->tall, 1);
    const int wish = narrow ? 5 : (int)ceil(s.ticks * room);
    const double length =
        (c->medium->text ? PAGE_COLUMNS : PAGE_DIGITS) * (c->panel.right - c->panel.left);
    const ticks t = ticks_choose(s.range, c->medium->text ? (wish + 2) * 2 / 3 : wish,
                                 *name == 'x' ? length : INFINITY);
    if (goes_by_step(c, s, &t)) {
        mark_by_step(c, name, &t, s.label);
        return t;
    }
    canvas_say(c, "set %stics (", name);
    for (int i = 0; i < t.count; i++) {
        canvas_quote(c, i ? "," : "", s.label ? t.number[i].text : "", "");
        canvas_say(c, " %s",
                   canvas_number(fmin(fmax(t.place[i], s.range.low), s.range.high), s.range).text);
    }
    canvas_say(c, ")\n");
    return t;
}

/* Left to itself gnuplot marks only the powers of ten, of which a short range may have none. */
static void mark_short_decades(canvas *c, const char *name, span range) {
    static const int round_factors[] = {1, 2, 5};
    double values[12];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = round_factors[i % 3] * pow(10, floor(log10(range.low)) + floor((double)i / 3));
    mark_values(c, name, values, COUNT_OF(values));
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
        canvas_say(c, " %s", canvas_number(k * quarter, s.range).text);
    }
    canvas_say(c, ")\n");
}

/* For the ticks that bring no number of their own. */
static void set_format(canvas *c, const char *name, scale s) {
    const char *number = c->medium->text ? "%g" : ratio_of(s) >= MANY_DECADES ? "10^{%T}" : "%h";
    canvas_say(c, "set format %s '%s'\n", name, s.label ? number : "");
}

/* What to do with a tick's number, as in "(×10^-6 + 1.88)"; empty if it is written out. */
static phrase describe_unit(const canvas *c, const ticks *t) {
    phrase out = {0};
    if (t->power != 0)
        phrase_add(&out, c->medium->text ? "(*1e%d" : "(×10^%d", t->power);
    if (t->offset != 0)
        phrase_add(&out, "%s%c %.15g", t->power ? " " : "(", t->offset < 0 ? '-' : '+',
                   fabs(t->offset));
    phrase_add(&out, "%s", *out.text ? ")" : "");
    return out;
}

/* gnuplot leaves a gap beside the numbers, so long ones would push its label off the page. */
static void set_label_at_edge(canvas *c, const char *text, int line) {
    canvas_quote(c, "set label", text, "");
    canvas_say(c, " at screen %.4g, graph 0.5 center rotate\n",
               (c->panel.left - PAGE_LEFT + 0.013 + 0.022 * line) / c->medium->wide);
}

static side_wish *wish_for(const canvas *c, const char *name, const char *label) {
    return wishes_claim(c->wishes,
                        *name == 'x'   ? SIDE_X
                        : *name == 'y' ? SIDE_Y
                                       : SIDE_COLOUR,
                        label);
}

static void set_label(canvas *c, const char *name, const char *own, const ticks *t) {
    const side_wish *wish = wish_for(c, name, own);
    const char *label = wish && wish->labelled ? wish->label.text : own;
    const phrase unit = describe_unit(c, t), unit_set = canvas_words(c, unit.text);
    phrase whole = {0};
    phrase_add(&whole, "%s%s%s", label, *unit.text ? " " : "",
               typeset_is_spared(label) ? unit_set.text : unit.text);
    const bool upright = *name == 'y';
    if (upright && c->medium->text) { /* text cannot be turned */
        canvas_quote(c, "set label", whole.text, " at graph 0,1 offset 1,0 front\n");
    } else if (upright && *unit.text &&
               typeset_width(whole.text) > PAGE_HEIGHT_EMS * (c->panel.top - c->panel.bottom)) {
        set_label_at_edge(c, label, 0);
        set_label_at_edge(c, unit.text, 1);
    } else if (upright && t->longest > MARGIN_DIGITS) {
        set_label_at_edge(c, whole.text, 0);
    } else {
        canvas_say(c, "set %s", name);
        canvas_quote(c, "label", whole.text, "\n");
    }
}

static void set_range(canvas *c, const char *name, scale s) {
    canvas_say(c, "set %srange [%s:%s]\n", name, canvas_number(s.range.low, s.range).text,
               canvas_number(s.range.high, s.range).text);
    if (s.spacing == SCALE_LOGARITHMIC)
        canvas_say(c, "set logscale %s\n", name);
}

span scale_framed_decades(span values) {
    const span logs = span_framed((span){log10(values.low), log10(values.high)});
    return (span){pow(10, logs.low), pow(10, logs.high)};
}

scale scale_wished(const canvas *c, const char *name, scale s) {
    const side_wish *wish = wish_for(c, name, s.label);
    if (!wish)
        return s;
    if (wish->spacing != AS_USUAL)
        s.spacing = wish->spacing == AS_LINEAR ? SCALE_EVEN : SCALE_LOGARITHMIC;
    s.range = wish_range(wish, s.range);
    if (wish->spacing == AS_LOGARITHMIC && s.range.low <= 0 && s.range.high > 0)
        s.range.low = s.range.high / SCALE_USUAL_DEPTH;
    if (s.spacing == SCALE_LOGARITHMIC && s.range.low <= 0)
        s.spacing = SCALE_EVEN;
    return s;
}

void scale_set_bare(canvas *c, const char *name, scale s) {
    s = scale_wished(c, name, s), s.label = NULL;
    scale_set(c, name, s);
}

void scale_set(canvas *c, const char *name, scale s) {
    ticks even = {0};
    s = scale_wished(c, name, s);
    set_range(c, name, s);
    if (s.spacing == SCALE_ANGULAR && span_width(s.range) > 2.5 && span_magnitude(s.range) < 100)
        mark_angles(c, name, s);
    else if (ratio_of(s) < NEARLY_LINEAR)
        even = mark_evenly(c, name, s);
    else if (ratio_of(s) < MANY_DECADES)
        mark_short_decades(c, name, s.range);
    else if (*name == 'y') /* gnuplot 5.2 leaves too little room for the powers of ten */
        canvas_say(c, "if (GPVAL_VERSION < 5.4) { set ylabel offset -1,0 }\n");
    if (!goes_by_step(c, s, &even))
        set_format(c, name, s);
    if (s.label)
        set_label(c, name, s.label, &even);
}

void scale_set_marked(canvas *c, const char *name, scale s, const double *values, size_t count) {
    const side_wish *wish = wish_for(c, name, s.label);
    if (wish && wish->ranged) {
        scale_set(c, name, s);
        return;
    }
    set_range(c, name, s);
    set_format(c, name, s);
    mark_values(c, name, values, count);
    if (s.label)
        set_label(c, name, s.label, &(ticks){0});
}
