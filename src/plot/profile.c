#include "plot/profile.h"

#include <stdlib.h>

#include "plot/mosaic.h"
#include "plot/notation.h"
#include "plot/palette.h"

/* Up to so many values get a mark each, and an error bar each in place of the band. */
enum { MOST_MARKED = 64, MOST_BARRED = 16 };

#define DEEPEST_DIP 3

static void add_exponent(profile_bin *b, double x) {
    moments_add(&b->exponents, x);
    const double mean = b->exponents.mean, deviation = moments_deviation(&b->exponents);
    b->curves[CURVE_MEAN] = (span){mean, mean};
    b->curves[CURVE_DEVIATION] = (span){mean - deviation, mean + deviation};
    span_add(&b->curves[CURVE_EXPONENT], x);
}

static void add_finding(void *user, const finding *f) {
    profile *p = user;
    const size_t bin = ruler_bin_of_point(&p->ruler, f->index);
    if (bin == NO_BIN)
        return;
    profile_bin *b = &p->bins[bin];
    p->kinds |= 1U << f->kind;
    b->points++, b->kinds[f->kind]++;
    if (f->kind == KIND_ESCAPED || isnan(f->amplitude))
        return;
    const bool rests = f->kind == REGIME_EQUILIBRIUM && p->flow;
    *(rests ? &b->resting : &b->example) = f->index;
    if (f->kind == KIND_UNRESOLVED) {
        span_add(&b->curves[CURVE_UNRESOLVED_EXPONENT], f->exponent);
        return;
    }
    if (isfinite(f->exponent))
        add_exponent(b, f->exponent);
    span_join(&b->curves[CURVE_ERROR_BAND], (span){f->exponent - f->error, f->exponent + f->error});
    for (int k = 0; k < LATER_EXPONENTS; k++)
        span_add(&b->curves[CURVE_SECOND_EXPONENT + k], f->later_exponents[k]);
}

profile *profile_take(const canvas *c, const subject *s, failure *why) {
    profile *p = allocated(calloc(1, sizeof *p), why);
    if (!p)
        return NULL;
    p->flow = s->file->plan.model.kind->segmented;
    if (s->across)
        ruler_along(&p->ruler, c, SIDE_X, &s->file->plan, s->across, c->medium->columns);
    else
        ruler_over(&p->ruler, (span){0, 1}, 1);
    for (profile_bin *b = p->bins; b < p->bins + p->ruler.bins; b++) {
        b->example = b->resting = NO_POINT;
        for (curve which = 0; which < CURVE_COUNT; which++)
            b->curves[which] = EMPTY_SPAN;
    }
    if (walk(s->file, &s->at, add_finding, p, why))
        return p;
    free(p);
    return NULL;
}

/* Empty beyond both ends. */
static span curve_at(const profile *p, curve which, size_t bin) {
    return bin < p->ruler.bins ? p->bins[bin].curves[which] : EMPTY_SPAN;
}

static bool has_gap(const profile *p, curve which, size_t bin) {
    return span_is_empty(curve_at(p, which, bin));
}

span profile_span(const profile *p, curve which) {
    span all = EMPTY_SPAN;
    for (size_t i = 0; i < p->ruler.bins; i++)
        span_join(&all, curve_at(p, which, i));
    return all;
}

void profile_panel(canvas *c, const profile *p, box place, scale up) {
    canvas_panel(c, place);
    ruler_set_scale(&p->ruler, c, "x", false);
    scale_set(c, "y", up);
}

/* The end nearer to `from` comes first, so that a steep curve does not zigzag. */
static double add_ends(canvas *c, double x, span s, double from) {
    const bool rising = !(from > span_middle(s));
    CANVAS_ROW(c, x, rising ? s.low : s.high);
    if (s.low < s.high)
        CANVAS_ROW(c, x, rising ? s.high : s.low);
    return rising ? s.high : s.low;
}

void profile_draw_line(canvas *c, const profile *p, curve which, pen with, ink colour,
                       const char *title) {
    const bool sparse = p->ruler.values <= MOST_MARKED;
    double last = NAN;
    for (size_t i = 0; i < p->ruler.bins; i++)
        last = add_ends(c, p->ruler.centre[i],
                        has_gap(p, which, i) ? (span){NAN, NAN} : curve_at(p, which, i), last);
    canvas_draw(c, with, colour, title);
    for (size_t i = 0; i < p->ruler.bins; i++)
        if (!has_gap(p, which, i) &&
            (sparse || (has_gap(p, which, i - 1) && has_gap(p, which, i + 1))))
            add_ends(c, p->ruler.centre[i], curve_at(p, which, i), NAN);
    canvas_draw(c, sparse ? PEN_MARKS : PEN_DOTS, colour, NULL);
}

/* gnuplot fills across gaps, so each stretch between them is a layer. */
void profile_draw_band(canvas *c, const profile *p, curve which, ink colour, const char *title) {
    const pen with = p->ruler.bins <= MOST_BARRED ? PEN_BARS : PEN_BAND;
    for (size_t i = 0; i < p->ruler.bins; i++) {
        const span s = curve_at(p, which, i);
        if (span_is_empty(s))
            continue;
        CANVAS_ROW(c, p->ruler.centre[i], s.low, s.high);
        if (has_gap(p, which, i + 1)) {
            canvas_draw(c, c->rows > 1 ? with : PEN_BARS, colour, title);
            title = NULL;
        }
    }
}

void profile_add_points(canvas *c, const profile *p, curve which) {
    for (size_t i = 0; i < p->ruler.bins; i++)
        if (!has_gap(p, which, i))
            add_ends(c, p->ruler.centre[i], curve_at(p, which, i), NAN);
}

void profile_exponent_panel(canvas *c, const profile *p, box place, bool keyed) {
    const bool roomy = keyed || c->medium->tall > 0.95;
    span range = {0, 0};
    span_join(&range, profile_span(p, CURVE_EXPONENT));
    span_join(&range, profile_span(p, CURVE_ERROR_BAND));
    span_join(&range, profile_span(p, CURVE_UNRESOLVED_EXPONENT));
    /* The exponent of a map's superstable orbit has no bottom, and would flatten all the others. */
    if (p->ruler.plan->model.kind->iterated && profile_span(p, CURVE_EXPONENT).high > -1)
        range.low = fmax(range.low, -DEEPEST_DIP * fmax(range.high, 1));
    profile_panel(c, p, place,
                  (scale){span_framed(range),
                          roomy ? notation_exponent(&p->ruler.plan->model).text : "lambda1",
                          keyed ? 8 : 5, SCALE_EVEN});
    canvas_zero_line(c);
    if (keyed)
        canvas_key(c, KEY_ABOVE);
    /* A line through both ends of each bin would be a solid block, wider than the band. */
    const bool dense = p->ruler.values > p->ruler.bins && !c->medium->text;
    profile_draw_band(c, p, CURVE_ERROR_BAND, palette_tint(INK_ACCENT, 0.5), "+- standard error");
    if (dense)
        profile_draw_band(c, p, CURVE_EXPONENT, palette_tint(INK_MAIN, 0.6), "range");
    profile_draw_line(c, p, dense ? CURVE_MEAN : CURVE_EXPONENT, profile_pen(p), INK_MAIN,
                      dense ? "mean" : "largest exponent");
    profile_add_points(c, p, CURVE_UNRESOLVED_EXPONENT);
    palette_draw_unresolved(c);
    canvas_end_panel(c);
}

typedef struct {
    const profile *profile;
    ruler shares;
} stack;

/* The top row is a flag's wherever there is one, however rare. */
static ink paint_share(const void *user, size_t column, size_t row) {
    const stack *s = user;
    const profile_bin *b = &s->profile->bins[column];
    const double share = row + 1 == s->shares.bins ? 1 : s->shares.centre[row];
    size_t so_far = 0;
    for (kind k = 0; k < KIND_COUNT; k++)
        if (b->kinds[k] && (double)(so_far += b->kinds[k]) >= share * (double)b->points)
            return palette_kind(k);
    return INK_PAPER;
}

void profile_shares_panel(canvas *c, const profile *p, box place) {
    const bool tall = place.top - place.bottom > 0.1;
    stack s = {.profile = p};
    ruler_over(&s.shares, (span){0, 1}, tall ? 200 : 12);
    if (c->medium->text && !tall)
        place.bottom -= 0.03; /* for a row between the borders */
    canvas_panel(c, place);
    ruler_set_scale(&p->ruler, c, "x", true);
    scale_set(c, "y", (scale){{0, 1}, tall ? "share of members" : NULL, 2, SCALE_EVEN});
    if (!tall)
        canvas_say(c, "set ytics scale 0 ('regime' 0.5)\n");
    canvas_key(c, KEY_AT_FOOT);
    mosaic_draw(c, &p->ruler, &s.shares, paint_share, &s);
    palette_explain(c, p->kinds);
    canvas_end_panel(c);
}
