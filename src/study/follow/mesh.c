#include "study/follow/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "study/follow/newton.h"

#define CLEARANCE 0.25        /* of the time between two leaps */
#define WIDEST_CLEARANCE 0.04 /* of the whole cycle */
#define GRAIN 0x1p-36         /* of a forced cycle's spans, which then add up exactly */
#define NARROWEST 1e-8        /* segment, as a share of the cycle */
#define OFF_SECTION 1e-6
#define LEAST_MOTION 1e-5

/* With their neighbours for a parameter, four segments fill the widest vector. */
enum { SEGMENT_STEPS = 24, NODES_IN_VECTOR = 4, STEPS_BETWEEN_LEAPS = 12, MOST_LOGGED = 1 << 17 };

static int wanted_nodes(double load) {
    const double vectors = round(load / (SEGMENT_STEPS * NODES_IN_VECTOR));
    return (int)fmin(fmax(vectors, 1) * NODES_IN_VECTOR, MOST_NODES);
}

bool mesh_is_due(const solution *s) {
    const findings *f = &s->found;
    const int wanted = wanted_nodes(f->load);
    if (s->periods == 0)
        return false;
    bool shrinks = false; /* a span may be about to vanish */
    for (int i = 0; i < s->nodes; i++)
        shrinks = shrinks || span_of(s, i) + 0.1 * node_in(s, s->tangent, i)[s->dimension] < 0;
    return f->leaps > 0 || shrinks || wanted > s->nodes * 3 / 2 || wanted < s->nodes / 2 ||
           f->heaviest > 1.5 * f->load / s->nodes + 4;
}

/* The ends of the steps once round, with their positions counted from the first node, and the load
 * since there in place of the growth. */
enum { ON_SECTION = LOG_SWELLING }; /* 1 or 0, likewise */

typedef struct {
    double *entries;
    int count, width;
    double span;
} path;

static double *entry_of(const path *t, int k) {
    return t->entries + (ptrdiff_t)k * t->width;
}

static void aim_log(const problem *p, const solution *s, const point *at, shot *shots, int room,
                    path *t) {
    const findings *f = &s->found;
    double from = s->phase;
    for (int i = 0; i < s->nodes; i++) {
        shots[i] = (shot){.at = at,
                          .size = s->size,
                          .from = p->model->kind->segmented ? 0 : from,
                          .span = span_of(s, i),
                          .first_step = span_of(s, i) / f->busiest / 2,
                          .longest_step = t->span / (STEPS_BETWEEN_LEAPS * (1 + f->leaps)),
                          .log = entry_of(t, i * room)};
        memcpy(shots[i].start, node_of(s, i), (size_t)s->dimension * sizeof(double));
        from += span_of(s, i);
    }
}

/* Steps end on a plane, and a node there would have its crossing counted twice or not at all. */
static bool is_on_section(const problem *p, const shot *own, double position, double span) {
    bool on = false;
    for (int k = 0; k < own->kept; k++)
        on = on || fabs(own->crossings[(ptrdiff_t)k * (1 + p->model->dimension)] - position) <
                       OFF_SECTION * span;
    return on;
}

static bool take_path(const problem *p, const solution *s, path *t) {
    const findings *f = &s->found;
    const int room =
        (int)fmin(4.0 * f->busiest + 2 * STEPS_BETWEEN_LEAPS * (2 + f->leaps), (double)MOST_LOGGED);
    const int crossing_room = p->model->section.watched.count > 0 ? p->longest_period : 0;
    const size_t each = (size_t)crossing_room * (1 + (size_t)s->dimension);
    const shot_order order = {.tolerance = p->tolerance,
                              .differentiates = true,
                              .log_room = room,
                              .crossing_room = crossing_room,
                              .most_attempts = 4 * room};
    *t = (path){.width = LOG_STATE + s->dimension, .span = solution_span(s)};
    t->entries = problem_keep(p, malloc((size_t)(s->nodes * room * t->width) * sizeof(double)));
    shot *shots = problem_keep(p, malloc((size_t)s->nodes * sizeof *shots));
    point at;
    problem_point(p, s->z, &at);
    double *crossings = problem_keep(p, malloc(((size_t)s->nodes * each + 1) * sizeof(double)));
    bool ok = t->entries && shots && crossings;
    if (ok)
        aim_log(p, s, &at, shots, room, t);
    for (int i = 0; ok && each > 0 && i < s->nodes; i++)
        shots[i].crossings = crossings + (size_t)i * each;
    ok = ok && problem_fire(p, &order, shots, (size_t)s->nodes);
    double before = 0, load = 0;
    for (int i = 0; ok && i < s->nodes; i++) {
        double greatest = FREE_GROWTH, swollen = 0;
        ok = shots[i].arrived && shots[i].steps <= room;
        for (int k = 0; ok && k < shots[i].steps; k++) {
            double *entry = entry_of(t, t->count++);
            memmove(entry, entry_of(t, i * room + k), (size_t)t->width * sizeof *entry);
            const double growth = fmax(entry[LOG_GROWTH] / greatest, 1);
            load +=
                1 + STEPS_IN_E_FOLD * fmax(same_log(growth), (entry[LOG_SWELLING] - swollen) / 2);
            greatest *= growth, swollen = entry[LOG_SWELLING], entry[LOG_GROWTH] = load;
            entry[ON_SECTION] = is_on_section(p, &shots[i], entry[LOG_POSITION], t->span);
            entry[LOG_POSITION] += before;
        }
        before += span_of(s, i);
    }
    free(crossings);
    free(shots);
    return ok;
}

/* The time from entry k to the nearest leap that way round. */
static double time_to_leap(const path *t, int k, int way) {
    for (int steps = 0; steps < t->count; steps++) {
        const int other = k + way * steps, laps = (other + t->count) / t->count - 1;
        const double *entry = entry_of(t, other - laps * t->count);
        if (entry[LOG_LEAP] != 0)
            return way * (entry[LOG_POSITION] + laps * t->span - entry_of(t, k)[LOG_POSITION]);
    }
    return INFINITY;
}

/* A chatter of leaps leaves room for nodes only in its longer flights. */
static bool is_clear(const path *t, int k) {
    const double back = time_to_leap(t, k, -1), ahead = time_to_leap(t, k, 1);
    return fmin(back, ahead) >= fmin(CLEARANCE * (back + ahead), WIDEST_CLEARANCE * t->span) &&
           back + ahead > 1e-3 * t->span;
}

/* A step may be as short as rounding, and a segment must not. */
static bool lies_beyond(const path *t, int k, const int *chosen, int count) {
    const double position = entry_of(t, k)[LOG_POSITION], least = NARROWEST * t->span;
    return count == 0 || (position > entry_of(t, chosen[count - 1])[LOG_POSITION] + least &&
                          position < entry_of(t, chosen[0])[LOG_POSITION] + t->span - least);
}

/* The last entry is the first node, which stays where it can. Returns how many are chosen. */
static int choose_entries(const path *t, bool leaps, int *chosen) {
    const double load = entry_of(t, t->count - 1)[LOG_GROWTH];
    const int wanted = wanted_nodes(load), spacing = t->count / wanted;
    int count = 0;
    for (int i = 1, aim = 0; i <= wanted; i++) {
        while (aim + 1 < t->count &&
               (i == wanted || entry_of(t, aim)[LOG_GROWTH] < load * i / wanted))
            aim++;
        for (int offset = 0; offset <= spacing; offset++) {
            const int k = aim + (offset % 2 ? -(offset + 1) / 2 : offset / 2);
            if (k >= 0 && k < t->count && lies_beyond(t, k, chosen, count) &&
                entry_of(t, k)[ON_SECTION] == 0 && (!leaps || is_clear(t, k))) {
                chosen[count++] = k;
                break;
            }
        }
    }
    for (int k = 0; count == 0 && k < t->count; k++)
        if (is_clear(t, k))
            chosen[count++] = k;
    return count;
}

/* Of the tangent only the places and the whole span mean the same on any nodes. They are enough to
 * tell which way it points. */
static solution *place_nodes(const problem *p, const solution *s, const path *t, const int *chosen,
                             int count) {
    const bool forced = !p->model->kind->segmented;
    const int n = s->dimension;
    solution *out = solution_like(p, s, count);
    double positions[MOST_NODES + 1], stretch = 0;
    for (int i = 0; i < s->nodes; i++)
        stretch += node_in(s, s->tangent, i)[n];
    for (int i = 0; out && i < count; i++) {
        const double *entry = entry_of(t, chosen[(i + count - 1) % count]);
        const double position = entry[LOG_POSITION] - (i == 0 ? t->span : 0);
        positions[i] = forced ? round(position / GRAIN) * GRAIN : position;
        memcpy(node_of(out, i), entry + LOG_STATE, (size_t)n * sizeof *entry);
    }
    if (!out)
        return NULL;
    positions[count] = positions[0] + t->span;
    for (int i = 0; i < count; i++) {
        node_of(out, i)[n] = positions[i + 1] - positions[i];
        node_in(out, out->tangent, i)[n] = stretch / count;
    }
    out->phase = forced ? fmod(s->phase + positions[0] + s->periods, s->periods) : 0;
    out->found.busiest = t->count / count + 1;
    return out;
}

solution *mesh_renew(const problem *p, const solution *s) {
    path t;
    int chosen[MOST_NODES];
    const int count = take_path(p, s, &t) ? choose_entries(&t, s->found.leaps > 0, chosen) : 0;
    solution *out = count > 0 ? place_nodes(p, s, &t, chosen, count) : NULL;
    free(t.entries);
    if (out && solution_dot(out, out->tangent, out->tangent) > LEAST_MOTION * LEAST_MOTION &&
        newton_examine(p, out, false))
        return out;
    free(out);
    return NULL;
}
