#include "plot/scale.h"

static const int round_factors[] = {1, 2, 5, 10};

static double round_step(span range, int ticks) {
    const double least = span_width(range) / ticks, decade = pow(10, floor(log10(least)));
    size_t i = 0;
    while (i + 1 < COUNT_OF(round_factors) && round_factors[i] * decade < least)
        i++;
    return round_factors[i] * decade;
}

void scale_mark(canvas *c, const char *name, const double *values, size_t count) {
    canvas_say(c, "set %stics (", name);
    for (size_t i = 0; i < count; i++)
        canvas_say(c, "%s%.17g", i ? "," : "", values[i]);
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

void scale_set(canvas *c, const char *name, scale s) {
    const double ratio = s.logarithmic ? s.range.high / s.range.low : 1;
    const double step = round_step(s.range, c->medium->text ? (s.ticks + 2) * 2 / 3 : s.ticks);
    const int digits = (int)fmin(ceil(log10(span_magnitude(s.range) / step)) + 1, 17);
    canvas_say(c, "set %srange [%.17g:%.17g]\n", name, s.range.low, s.range.high);
    if (s.logarithmic)
        canvas_say(c, "set logscale %s\n", name);
    if (ratio < 5) /* long numbers need more room */
        mark_evenly(c, name, s.range, digits > 6 ? round_step(s.range, 4) : step);
    else if (ratio < 500)
        mark_short_decades(c, name, s.range);
    if (!s.label)
        canvas_say(c, "set format %s ''\n", name);
    else if (ratio >= 500 && !c->medium->text)
        canvas_say(c, "set format %s '10^{%%T}'\n", name);
    else if (ratio < 5 && span_magnitude(s.range) > 1e-3 && span_magnitude(s.range) < 1e6)
        canvas_say(c, "set format %s '%%.%.0ff'\n", name, fabs(fmin(floor(log10(step) + 1e-9), 0)));
    else
        canvas_say(c, "set format %s '%%.%d%c'\n", name, digits > 6 ? digits : 6,
                   c->medium->text ? 'g' : 'h');
    if (s.label && c->medium->text && *name == 'y')
        canvas_say(c, "set label %s at graph 0,1 offset 1,0 front\n",
                   canvas_quote(c, s.label).text);
    else if (s.label)
        canvas_say(c, "set %slabel %s\n", name, canvas_quote(c, s.label).text);
}
