/* Curves against one swept parameter. */
#include <stdlib.h>

#include "plot/notation.h"
#include "plot/palette.h"
#include "plot/profile.h"

bool figure_lyapunov(canvas *c, const subject *s, failure *why) {
    profile *p = profile_take(c, s, why);
    if (!p)
        return false;
    span second = profile_span(p, CURVE_SECOND_EXPONENT);
    profile_exponent_panel(c, p, ACROSS_PAGE(span_is_empty(second) ? 0.21 : 0.41, PAGE_TOP), true);
    if (!span_is_empty(second)) {
        span_add(&second, 0);
        profile_panel(c, p, ACROSS_PAGE(0.21, 0.38),
                      (scale){span_framed(second), "lambda2", 4, false});
        canvas_zero_line(c);
        profile_draw_line(c, p, CURVE_SECOND_EXPONENT, profile_pen(p), INK_MAIN, NULL);
        canvas_end_panel(c);
    }
    profile_shares_panel(c, p, REGIME_STRIP);
    free(p);
    return true;
}

static double amplitude_at(const profile *p, size_t bin) {
    return span_middle(p->bins[bin].curves[CURVE_AMPLITUDE]);
}

/* The two directions have their arrows at different places, since their curves often coincide. */
static void draw_arrows(canvas *c, const profile *p, int direction, ink colour) {
    enum { ARROWS = 5 };
    for (int i = 0; p->ruler.bins > 1 && i < ARROWS; i++) {
        const double share = (i + (direction == DIRECTION_UP ? 0.3 : 0.7)) / ARROWS;
        const size_t left = (size_t)(share * (double)(p->ruler.bins - 1));
        const size_t from = left + (direction == DIRECTION_DOWN);
        const size_t to = left + (direction == DIRECTION_UP);
        const double x = p->ruler.centre[from], y = amplitude_at(p, from);
        if (isfinite(y + amplitude_at(p, to)))
            CANVAS_ROW(c, x, y, 0.7 * (p->ruler.centre[to] - x), 0.7 * (amplitude_at(p, to) - y));
    }
    canvas_draw(c, PEN_ARROWS, colour, NULL);
}

static void draw_branches(canvas *c, profile *const branches[2]) {
    static const ink inks[] = {[DIRECTION_UP] = INK_MAIN, [DIRECTION_DOWN] = INK_ACCENT};
    static const char *const titles[] = {"swept up", "swept down"};
    span range = {0, 0};
    for (int d = DIRECTION_UP; d <= DIRECTION_DOWN; d++) {
        span_join(&range, profile_span(branches[d], CURVE_AMPLITUDE));
        span_join(&range, profile_span(branches[d], CURVE_UNRESOLVED_AMPLITUDE));
    }
    phrase label = {0};
    phrase_add(&label, "amplitude, max |%s|", notation_variable(VARIABLE_ACROSS));
    canvas_panel(c, WHOLE_PAGE);
    ruler_set_scale(&branches[0]->ruler, c, "x", true);
    scale_set(c, "y", (scale){{0, span_framed(range).high}, label.text, 8, false});
    canvas_key(c, KEY_ABOVE);
    for (int d = DIRECTION_UP; d <= DIRECTION_DOWN; d++) {
        profile_draw_line(c, branches[d], CURVE_AMPLITUDE, d ? PEN_DASHES : PEN_LINE, inks[d],
                          titles[d]);
        draw_arrows(c, branches[d], d, inks[d]);
        profile_draw_unresolved(c, branches[d], CURVE_UNRESOLVED_AMPLITUDE);
    }
    if ((branches[0]->kinds | branches[1]->kinds) >> KIND_ESCAPED & 1)
        canvas_swatch(c, INK_PAPER, "gaps: escaped");
    canvas_end_panel(c);
}

bool figure_hysteresis(canvas *c, const subject *s, failure *why) {
    profile *branches[2] = {NULL, NULL};
    bool ok = true;
    for (size_t d = 0; ok && d < COUNT_OF(branches); d++) {
        subject branch = *s;
        selection_fix(&branch.at, &s->file->plan, s->directions, d);
        ok = (branches[d] = profile_take(c, &branch, why)) != NULL;
    }
    if (ok)
        draw_branches(c, branches);
    free(branches[DIRECTION_UP]);
    free(branches[DIRECTION_DOWN]);
    return ok;
}
