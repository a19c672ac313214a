/* The variables along one orbit. */
#include "plot/overlay.h"
#include "plot/plane.h"
#include "plot/refine.h"

enum { CHAOTIC_LAPS = 40, REGULAR_LAPS = 10 };

static double along_orbit(const orbit *o, const quantity *q, size_t i) {
    return q->kind == QUANTITY_TIME       ? orbit_time(o, i)
           : q->kind == QUANTITY_VARIABLE ? track_state(o->path, i)[q->entry]
                                          : NAN;
}

static bool wraps(const orbit *o, const quantity *q, size_t i) {
    return q->kind == QUANTITY_VARIABLE && plane_wraps(o->path, i, (int)q->entry);
}

bool gather_orbit(overlay *g, const canvas *c, const subject *s, const quantity *y,
                  const char *title, failure *why) {
    const naming *n = s->named;
    const orbit_wish wish = {.laps = s->point.period > 0 || c->medium->text ? REGULAR_LAPS
                                                                            : CHAOTIC_LAPS,
                             .cycle = (int)s->point.period};
    orbit o;
    if (!isfinite(s->point.amplitude) || s->point.kind == KIND_ESCAPED)
        return REFUSE(why, "%s has no orbit to draw: its point is %s", s->file->path,
                      kind_name(s->point.kind));
    const side_wish *times = n->x.kind == QUANTITY_TIME ? &c->wishes->sides[SIDE_X] : NULL;
    const bool ok = (times && times->ranged ? orbit_trace_times(&o, s->file, &s->point, times, why)
                                            : orbit_trace(&o, s->file, &s->point, wish, why)) &&
                    refine_path(&o, why);
    overlay_begin(g, (series){overlay_title(title, ""),
                              !n->colour.kind && o.path.count > 4096 ? PEN_HAIRLINE : PEN_LINE,
                              overlay_next_colour(g), .marked = false});
    for (size_t i = 0; ok && i < o.path.count; i++) {
        if (wraps(&o, &n->x, i) || wraps(&o, y, i))
            overlay_add_point(g, NAN, NAN);
        overlay_add(g, (sample){along_orbit(&o, &n->x, i), along_orbit(&o, y, i),
                                along_orbit(&o, &n->colour, i), EMPTY_SPAN});
    }
    orbit_free(&o);
    return ok;
}
