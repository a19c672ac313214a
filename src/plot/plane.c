#include "plot/plane.h"

#include "base/portable.h"

/* A correlation below this opens an orbit up. Lorenz's x has 0.9 with y and nearly none with z. */
#define LOOSE 0.6

plane plane_of(const model *m, int across, int up) {
    return (plane){across, up, 0, notation_variable(m, across), notation_variable(m, up)};
}

/* Its absolute value, and over 1 if either variable stands still. */
static double correlation(track t, int a, int b) {
    double mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
    for (size_t i = 0; i < t.count; i++) {
        mean_a += track_state(t, i)[a] / (double)t.count;
        mean_b += track_state(t, i)[b] / (double)t.count;
    }
    for (size_t i = 0; i < t.count; i++) {
        const double x = track_state(t, i)[a] - mean_a, y = track_state(t, i)[b] - mean_b;
        aa += x * x, ab += x * y, bb += y * y;
    }
    const double rounding = 1e-18 * (double)t.count;
    const bool both_vary = aa > rounding * mean_a * mean_a && bb > rounding * mean_b * mean_b;
    return both_vary ? fabs(ab) / sqrt(aa) / sqrt(bb) : 2;
}

int plane_partner(track t, int across, int barred) {
    if (notation_is_velocity(t.model, across + 1) && across + 1 != barred)
        return across + 1;
    int best = across;
    double least = INFINITY;
    for (int i = 0; i < t.model->dimension && least > LOOSE; i++) {
        const double closeness = i == across || i == barred ? INFINITY : correlation(t, across, i);
        if (closeness < least)
            best = i, least = closeness;
    }
    return best;
}

scale plane_scale(const model *m, int variable, span range, const char *label, int ticks) {
    if (!notation_is_angle(m, variable))
        return (scale){span_framed(range), label, ticks, SCALE_EVEN};
    const span turn = {-FULL_TURN / 2, FULL_TURN / 2};
    const bool goes_round = span_width(range) > 0.9 * FULL_TURN;
    return (scale){goes_round ? turn : span_framed(range), label, ticks, SCALE_ANGULAR};
}

static void set_scale(canvas *c, const char *name, int variable, const phrase *label, track a,
                      track b, int ticks) {
    span range = track_span(a, variable);
    span_join(&range, track_span(b, variable));
    scale_set(c, name, plane_scale(a.model, variable, range, label->text, ticks));
}

void plane_panel(canvas *c, const plane *p, box place, track a, track b) {
    canvas_panel(c, place);
    set_scale(c, "x", p->across, &p->across_label, a, b, place.right - place.left < 0.5 ? 6 : 8);
    set_scale(c, "y", p->up, &p->up_label, a, b, 8);
}

bool plane_wraps(track t, size_t i, int variable) {
    return i > 0 && notation_is_angle(t.model, variable) &&
           fabs(track_state(t, i)[variable] - track_state(t, i - 1)[variable]) > FULL_TURN / 2;
}

void plane_draw(canvas *c, const plane *p, track t, pen with, ink colour, const char *title) {
    for (size_t i = p->lag; i < t.count; i++) {
        if (plane_wraps(t, i - p->lag, p->across) || plane_wraps(t, i, p->up))
            CANVAS_ROW(c, NAN, NAN);
        CANVAS_ROW(c, track_state(t, i - p->lag)[p->across], track_state(t, i)[p->up]);
    }
    canvas_draw(c, with, colour, title);
}
