/* A map of one variable: its graph, and the orbit's way between that and the diagonal. */
#include "plot/figure.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/plane.h"

#define JUMP 0.25 /* of the picture, from one sample of the graph to the next */

enum { GRAPH_SAMPLES = 1024, ITERATIONS = 60, ITERATIONS_IN_TEXT = 8 };

static void draw_graph(canvas *c, const model *m, const point *p, span range) {
    point at;
    double before = NAN;
    point_copy(m, &at, p);
    for (int i = 0; i <= GRAPH_SAMPLES; i++) {
        double slope = 0, next = 0;
        at.start[0] = range.low + span_width(range) * i / GRAPH_SAMPLES;
        model_jacobian(m, &at, &slope, &next);
        model_wrap(m, &next);
        if (fabs(next - before) > JUMP * span_width(range))
            CANVAS_ROW(c, NAN, NAN);
        CANVAS_ROW(c, at.start[0], before = next);
    }
    canvas_draw(c, PEN_BOLD, INK_BLACK, NULL);
}

static void add_web(canvas *c, double x, track path) {
    CANVAS_ROW(c, x, x);
    for (size_t i = 0; i < path.count; i++) {
        CANVAS_ROW(c, i > 0 ? path.states[i - 1] : x, path.states[i]);
        CANVAS_ROW(c, path.states[i], path.states[i]);
    }
}

/* `cycle` is the orbit's end, if that repeats. */
static void draw_cobweb(canvas *c, const point *p, track path, track cycle) {
    const model *m = path.model;
    double start = *p->start;
    model_wrap(m, &start);
    span range = track_span(path, 0);
    span_add(&range, start);
    span_join(&range, track_span(cycle, 0));
    const double margin = m->angles ? 0 : 0.1 * span_width(range);
    plane labels = plane_of(m, 0, 0);
    phrase_add(&labels.across_label, "[n]");
    phrase_add(&labels.up_label, "[n+1]");
    range = (span){range.low - margin, range.high + margin};
    const scale across = plane_scale(m, 0, range, labels.across_label.text, 8);
    canvas_panel(c, WHOLE_PAGE);
    scale_set(c, "x", across);
    scale_set(c, "y", plane_scale(m, 0, range, labels.up_label.text, 8));
    canvas_key(c, KEY_ABOVE);
    canvas_diagonal(c);
    draw_graph(c, m, p, across.range);
    phrase title = {0};
    phrase_add(&title, "the first %zu iterations", path.count);
    add_web(c, start, path);
    canvas_draw(c, PEN_HAIRLINE, INK_MAIN, title.text);
    if (cycle.count > 1)
        add_web(c, cycle.states[cycle.count - 1], cycle);
    else if (cycle.count == 1)
        CANVAS_ROW(c, *cycle.states, *cycle.states);
    canvas_draw(c, cycle.count > 1 ? PEN_BOLD : PEN_MARKS, INK_ACCENT,
                cycle.count > 1 ? "cycle" : "fixed point");
    CANVAS_ROW(c, start, start);
    canvas_draw(c, PEN_MARKS, INK_MAIN, "start");
    canvas_end_panel(c);
}

bool figure_cobweb(canvas *c, const subject *s, failure *why) {
    const int period = s->point.kind == REGIME_PERIODIC ? (int)s->point.period : 0;
    const int shown = c->medium->text ? ITERATIONS_IN_TEXT : ITERATIONS;
    run_spec r = orbit_spec(&s->file->plan.spec, (int)fmax(shown, period), 1);
    point ends[2];
    results traced = {0};
    r.poincare = r.periods;
    const bool ok = replay_point(s->file, s->at.index, &ends[0], why) &&
                    replay_point_onward(s->file, s->at.index, &ends[1], why) &&
                    replay_run(&r, ends, 2, &traced, why);
    if (ok)
        draw_cobweb(
            c, ends,
            (track){r.model, track_of(r.model, &traced, COLUMN_POINCARE, 0).states, (size_t)shown},
            track_last(track_of(r.model, &traced, COLUMN_POINCARE, 1), (size_t)period));
    results_free(&traced);
    return ok;
}
