#include "plot/ticks.h"

#include <stdio.h>

/* In the order of preference: 0.00125, then 1.25 times 10^-3, then 5 times 10^-5 plus 0.0012. */
typedef enum { WRITTEN_OUT, WITH_POWER, WITH_OFFSET } style;

/* A round step: 1, 2 or 5 times a power of ten. */
typedef struct {
    int factor, place;
} stride;

static double size_of(stride s) {
    return s.factor * pow(10, s.place);
}

static stride wider(stride s) {
    return s.factor == 5 ? (stride){1, s.place + 1} : (stride){s.factor == 1 ? 2 : 5, s.place};
}

static stride narrower(stride s) {
    return s.factor == 1 ? (stride){5, s.place - 1} : (stride){s.factor / 2, s.place};
}

/* The limits keep an empty or infinite range from overflowing an int. */
static int leading_place(double x) {
    return (int)fmin(fmax(floor(log10(x) + 1e-9), -320), 308);
}

static stride stride_from(double least) {
    stride s = {1, leading_place(least)};
    while (size_of(s) < least * (1 - 1e-9))
        s = wider(s);
    return s;
}

static ticks lay_out(span range, stride s, style how) {
    const double step = size_of(s), first = ceil(range.low / step - 1e-9),
                 last = floor(range.high / step + 1e-9);
    ticks t = {0};
    double origin = 0; /* the offset, in units of the stride's last place */
    if (how == WITH_POWER)
        t.power = leading_place(fmax(fmax(-first, last), 1) * step);
    if (how == WITH_OFFSET) {
        const double round_unit = pow(10, leading_place(span_width(range)) + 1 - s.place);
        origin = round_unit * round((first + last) / 2 * s.factor / round_unit);
        t.power = s.place == 1 ? 0 : s.place;
        t.offset = origin * pow(10, s.place);
    }
    for (; t.count < MOST_TICKS && t.count <= last - first; t.count++) {
        const double index = first + t.count + 0.0; /* never -0 */
        const int digits = snprintf(t.number[t.count].text, sizeof t.number->text, "%.*f",
                                    t.power > s.place ? t.power - s.place : 0,
                                    (index * s.factor - origin) * pow(10, s.place - t.power));
        t.place[t.count] = index * step;
        t.longest = digits > t.longest ? digits : t.longest;
    }
    return t;
}

static bool is_crowded(const ticks *t, span range, double length) {
    return t->count > 1 &&
           (t->place[1] - t->place[0]) / span_width(range) * length < t->longest + 1;
}

/* Whether half of the last number reaches too far past the end of the axis. */
static bool sticks_out(const ticks *t, span range, double length) {
    const double rest = (range.high - t->place[t->count - 1]) / span_width(range);
    return isfinite(length) && t->longest / 2.0 > fmax(rest, 0) * length + TICK_OVERHANG_DIGITS;
}

static bool suits(const ticks *t, span range, style how) {
    if (how == WITH_POWER)
        return t->longest <= TICK_SCALED_DIGITS;
    return t->longest <= TICK_PLAIN_DIGITS && span_magnitude(range) > 1e-3 &&
           t->place[1] - t->place[0] < 1.5e5;
}

static ticks thin_out(span range, stride s, style how, double length) {
    ticks t = lay_out(range, s, how);
    while (is_crowded(&t, range, length)) {
        s = wider(s);
        t = lay_out(range, s, how);
    }
    return t;
}

ticks ticks_choose(span range, int wish, double length) {
    stride wished = stride_from(span_width(range) / wish);
    if (lay_out(range, wished, WRITTEN_OUT).count < 2)
        wished = narrower(wished);
    for (style how = WRITTEN_OUT; how < WITH_OFFSET; how++) {
        const ticks t = thin_out(range, wished, how, length);
        if (t.count >= 2 && suits(&t, range, how) && !sticks_out(&t, range, length))
            return t;
    }
    return thin_out(range, wished, WITH_OFFSET, length);
}
