#include "study/follow/portrait.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/follow/guesses.h"

#define CLOSES 1e-3
#define SAME_ORBIT 0.15 /* of each size: a row is no farther than this from its neighbours */

enum { STEPS_IN_PERIOD = 256, MOST_STEPS = 1 << 16 };

static solution *guess_from(const problem *p, const table_row *row) {
    const bool flow = p->model->kind->segmented;
    solution *s = solution_create(p, 1, flow ? row->period > 0 : (int)row->period);
    if (!s)
        return NULL;
    for (int a = 0; a < p->axis_count; a++)
        s->z[a] = interval_place(&p->axes[a], row->places[a]);
    memcpy(node_of(s, 0), row->state, (size_t)s->dimension * sizeof *row->state);
    node_of(s, 0)[s->dimension] = flow && row->period > 0 ? row->cycle_time : row->period;
    problem_sizes(p, row->state, row->state, s->size);
    return s;
}

static void move_to(const problem *p, solution **s, double wanted) {
    solution *moved = solution_copy(p, *s);
    if (moved)
        moved->z[0] = interval_place(&p->axes[0], wanted);
    guesses_converge(p, &moved, 1, (old_news){0});
    const bool near =
        moved && problem_gap(p, node_of(moved, 0), node_of(*s, 0), moved->size) < SAME_ORBIT;
    free(near ? *s : moved);
    *s = near ? moved : *s;
}

static bool trace(const problem *p, const solution *s, double period, portrait *out) {
    const size_t n = (size_t)s->dimension, width = LOG_STATE + n;
    const shot_order order = {
        .tolerance = p->tolerance, .log_room = MOST_STEPS, .most_attempts = MOST_STEPS};
    point at;
    problem_point(p, s->z, &at);
    out->states = malloc((MOST_STEPS + 1) * width * sizeof *out->states);
    shot own = {.at = &at,
                .size = s->size,
                .span = span_of(s, 0),
                .longest_step = span_of(s, 0) / (STEPS_IN_PERIOD * period),
                .log = out->states ? out->states + width : NULL};
    memcpy(own.start, node_of(s, 0), n * sizeof *own.start);
    out->times = calloc(MOST_STEPS + 1, sizeof *out->times);
    if (!out->states || !out->times || (s->periods > 0 && !problem_fire(p, &order, &own, 1)))
        return false;
    memcpy(out->states, own.start, n * sizeof *own.start);
    out->count = 1 + (size_t)own.steps;
    for (size_t k = 1; k < out->count; k++) {
        out->times[k] = out->states[k * width + LOG_POSITION];
        memmove(out->states + k * n, out->states + k * width + LOG_STATE, n * sizeof *out->states);
    }
    double size[MAX_MATRIX_DIM];
    problem_sizes(p, own.least, own.most, size);
    out->closes =
        s->periods == 0 || (own.arrived && problem_gap(p, own.start, own.end, size) < CLOSES);
    return true;
}

bool portrait_take(const plan *table, const table_row *row, double wanted, portrait *out,
                   failure *why) {
    const plan grid = table_grid(table);
    workshop shop = {0};
    problem p;
    problem_make(&p, &grid, &shop);
    *out = (portrait){0};
    solution *s = shooter_open(&shop.shooter, &grid.model, why) ? guess_from(&p, row) : NULL;
    if (s && !isnan(wanted))
        move_to(&p, &s, wanted);
    const bool ok =
        shop.shooter.kernels && ((s && trace(&p, s, row->period, out)) || NO_MEMORY(why));
    out->place = s ? interval_value(&p.axes[0], s->z[0]) : NAN;
    free(s);
    shooter_close(&shop.shooter);
    return ok;
}
