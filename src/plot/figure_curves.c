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
