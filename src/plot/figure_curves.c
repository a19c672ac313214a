/* Curves against one swept parameter. */
#include <stdlib.h>

#include "plot/figure.h"
#include "plot/notation.h"
#include "plot/palette.h"
#include "plot/profile.h"

/* Each has a panel of its own, since a flow's last may dwarf the others. */
static void draw_later_exponent(canvas *c, const profile *p, int k, box place, int ticks) {
    const curve which = (curve)(CURVE_SECOND_EXPONENT + k);
    span range = profile_span(p, which);
    phrase label = {0};
    phrase_add(&label, "lambda%d", k + 2);
    span_add(&range, 0);
    profile_panel(c, p, place, (scale){span_framed(range), label.text, ticks, SCALE_EVEN});
    canvas_zero_line(c);
    profile_draw_line(c, p, which, profile_pen(p), INK_MAIN, NULL);
    canvas_end_panel(c);
}

bool figure_lyapunov(canvas *c, const subject *s, failure *why) {
    profile *p = profile_take(c, s, why);
    if (!p)
        return false;
    int later = 0;
    while (later < LATER_EXPONENTS &&
           !span_is_empty(profile_span(p, (curve)(CURVE_SECOND_EXPONENT + later))))
        later++;
    const double foot = 0.21, pitch = (PAGE_TOP - foot) / (later + 2.15);
    profile_exponent_panel(c, p, ACROSS_PAGE(foot + later * pitch, PAGE_TOP), true);
    for (int k = 0; k < later; k++) {
        const double bottom = foot + (later - 1 - k) * pitch;
        draw_later_exponent(c, p, k, ACROSS_PAGE(bottom, bottom + 0.84 * pitch), later > 1 ? 3 : 4);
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
    phrase_add(&label, "amplitude, max |%s|",
               notation_variable(&branches[0]->ruler.plan->model, 0).text);
    canvas_panel(c, WHOLE_PAGE);
    ruler_set_scale(&branches[0]->ruler, c, "x", true);
    scale_set(c, "y", (scale){{0, span_framed(range).high}, label.text, 8, SCALE_EVEN});
    canvas_key(c, KEY_ABOVE);
    for (int d = DIRECTION_UP; d <= DIRECTION_DOWN; d++) {
        profile_draw_line(c, branches[d], CURVE_AMPLITUDE, d ? PEN_DASHES : PEN_LINE, inks[d],
                          titles[d]);
        draw_arrows(c, branches[d], d, inks[d]);
    }
    for (int d = DIRECTION_UP; d <= DIRECTION_DOWN; d++)
        profile_add_points(c, branches[d], CURVE_UNRESOLVED_AMPLITUDE);
    palette_draw_unresolved(c);
    const unsigned kinds = branches[0]->kinds | branches[1]->kinds;
    for (kind k = KIND_ESCAPED; k < KIND_COUNT; k++) {
        phrase title = {0};
        phrase_add(&title, "gaps: %s", kind_name(k));
        if (kinds >> k & 1 && k != KIND_UNRESOLVED)
            canvas_swatch(c, INK_PAPER, title.text);
    }
    canvas_end_panel(c);
}

bool figure_hysteresis(canvas *c, const subject *s, failure *why) {
    profile *branches[2] = {NULL, NULL};
    bool ok = true;
    for (size_t d = 0; ok && d <= DIRECTION_DOWN; d++) {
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
