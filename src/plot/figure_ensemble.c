/* The exponents and the regimes of an ensemble's members. */
#include <stdlib.h>

#include "plot/figure.h"
#include "plot/notation.h"
#include "plot/palette.h"
#include "plot/profile.h"

enum { MOST_BARS = 60 };

typedef struct {
    ruler ruler;
    double counts[MOST_BARS];
} histogram;

static void draw_along_axis(canvas *c, const profile *p, bool exponents) {
    span range = {0, 0};
    span_join(&range, profile_span(p, CURVE_EXPONENT));
    span_join(&range, profile_span(p, CURVE_DEVIATION));
    if (exponents) {
        profile_panel(c, p, ACROSS_PAGE(0.44, PAGE_TOP),
                      (scale){span_framed(range), notation_exponent(&p->ruler.plan->model).text, 7,
                              SCALE_EVEN});
        canvas_zero_line(c);
        canvas_key(c, KEY_ABOVE);
        profile_draw_band(c, p, CURVE_EXPONENT, palette_tint(INK_GREY, 0.6), "least to greatest");
        profile_draw_band(c, p, CURVE_DEVIATION, INK_PALE, "+- standard deviation");
        profile_draw_line(c, p, CURVE_MEAN, profile_pen(p), INK_MAIN, "mean");
        canvas_end_panel(c);
    }
    profile_shares_panel(c, p, ACROSS_PAGE(0.155, exponents ? 0.40 : PAGE_TOP));
}

static void count_member(void *user, const finding *f) {
    histogram *h = user;
    if (!kind_is_flag(f->kind) && isfinite(f->exponent))
        h->counts[ruler_bin(&h->ruler, f->exponent)]++;
}

static void draw_histogram(canvas *c, const model *m, const histogram *h, const profile_bin *all) {
    const span deviation = all->curves[CURVE_DEVIATION];
    double top = 1;
    for (size_t i = 0; i < h->ruler.bins; i++)
        top = fmax(top, 1.08 * h->counts[i]);
    phrase caption = {0};
    phrase_add(&caption, "mean %.4g, standard deviation %.2g", all->exponents.mean,
               moments_deviation(&all->exponents));
    canvas_panel(c, ACROSS_PAGE(0.32, PAGE_TOP));
    scale_set(c, "x", (scale){ruler_range(&h->ruler), notation_exponent(m).text, 7, SCALE_EVEN});
    scale_set(c, "y", (scale){{0, top}, "members", (int)fmin(top, 7), SCALE_EVEN});
    canvas_caption(c, 0, caption.text);
    CANVAS_ROW(c, deviation.low, 0, top);
    CANVAS_ROW(c, deviation.high, 0, top);
    canvas_draw(c, PEN_BAND, palette_tint(INK_PALE, 0.5), NULL);
    for (size_t i = 0; i < h->ruler.bins; i++)
        if (h->counts[i] > 0)
            CANVAS_ROW(c, h->ruler.edge[i], h->ruler.edge[i + 1], 0, h->counts[i]);
    canvas_draw(c, PEN_BLOCKS, INK_MAIN, NULL);
    CANVAS_ROW(c, all->exponents.mean, 0);
    CANVAS_ROW(c, all->exponents.mean, top);
    canvas_draw(c, PEN_DASHES, INK_ACCENT, NULL);
    canvas_end_panel(c);
}

static void draw_shares(canvas *c, const profile_bin *all, box place) {
    double so_far = 0;
    canvas_panel(c, place);
    scale_set(c, "x", (scale){{0, 100}, "share of members (%)", 5, SCALE_EVEN});
    canvas_say(c, "set yrange [0:1]\nunset ytics\n");
    canvas_key(c, KEY_AT_FOOT);
    for (kind k = 0; k < KIND_COUNT; k++) {
        if (!all->kinds[k])
            continue;
        const double share = 100 * (double)all->kinds[k] / (double)all->points;
        phrase title = {0};
        phrase_add(&title, "%s %.3g%%", kind_name(k), share);
        CANVAS_ROW(c, so_far, so_far + share, 0, 1);
        canvas_draw(c, PEN_BLOCKS, palette_kind(k), title.text);
        so_far += share;
    }
    canvas_end_panel(c);
}

static bool draw_at_one_place(canvas *c, const subject *s, const profile_bin *all, failure *why) {
    if (all->exponents.count == 0) {
        draw_shares(c, all, ACROSS_PAGE(0.4, 0.6));
        return true;
    }
    histogram h = {0};
    ruler_over(&h.ruler, span_framed(all->curves[CURVE_EXPONENT]),
               (size_t)fmin(5 + 1.5 * sqrt(all->exponents.count), MOST_BARS));
    if (!walk(s->file, &s->at, count_member, &h, why))
        return false;
    draw_histogram(c, &s->file->plan.model, &h, all);
    draw_shares(c, all, ACROSS_PAGE(0.155, 0.195));
    return true;
}

bool figure_ensemble(canvas *c, const subject *s, failure *why) {
    profile *p = profile_take(c, s, why);
    if (p && s->across)
        draw_along_axis(c, p, subject_has_exponents(&s->file->plan));
    const bool ok = p && (s->across || draw_at_one_place(c, s, p->bins, why));
    free(p);
    return ok;
}
