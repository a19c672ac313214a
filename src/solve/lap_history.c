/* The running estimates of the largest exponent, for an orbit that keeps going round a lap. */
#include <math.h>

#include "base/portable.h"
#include "solve/lap.h"

#define WIDEST_SQUARE 1e100

/* A mark that lies ahead of the pause: by whole laps, and by periods beyond those. */
typedef struct {
    int mark, laps, phase;
} stop;

static int list_stops(const pass *p, int period, stop *stops) {
    int count = 0;
    for (int h = -1; h < p->marks.estimates; h++) {
        const int mark = h < 0 ? 0 : p->marks.history[h],
                  ahead = p->marks.period[mark] - p->batch.job.end;
        if (ahead > 0)
            stops[count++] = (stop){mark, ahead / period, ahead % period};
    }
    return count;
}

typedef struct {
    const lap *lap;
    frame start;
    double unit[MAX_MATRIX_DIM], cycle[MAX_ENTRIES];
    stop stops[MAX_HISTORY + 1];
    int count;
} course;

static void follow_frame(course *c, const pass *p, lane to) {
    const int n = c->lap->dimension;
    frame at_mark;
    powers cycle;
    double matrix[MAX_ENTRIES];
    powers_start(&cycle, n, c->cycle);
    for (const stop *s = c->stops; s < c->stops + c->count; s++) {
        frame_repeat(&c->start, &cycle, s->laps - (s > c->stops ? s[-1].laps : 0));
        frame_copy(&at_mark, &c->start);
        if (s->phase != 0) {
            matrix_in_units(n, lap_jacobian(c->lap, s->phase), c->unit, matrix);
            frame_map(&at_mark, matrix);
        }
        settle_mark(p, to, s->mark, &at_mark);
    }
}

static double area_of(const double *planar) {
    return fabs(planar[0] * planar[3] - planar[1] * planar[2]);
}

/* The first vector's squared length at each stop, with the cycle's radius taken out. That keeps the
 * powers in range, unless the rounding of a double multiplier drives them out: then it is false. */
static bool turn_first_vector(const course *c, double radius, double *squares) {
    enum { ENTRIES = PLANAR * PLANAR, BITS = 31 };
    double power[BITS][ENTRIES], vector[PLANAR] = {c->start.basis[0], c->start.basis[PLANAR]};
    for (int e = 0; e < ENTRIES; e++)
        power[0][e] = c->cycle[e] / radius;
    for (int bit = 1; c->stops[c->count - 1].laps >> bit; bit++)
        matrix_multiply_sized(PLANAR, PLANAR, power[bit - 1], power[bit - 1], power[bit]);
    for (int k = 0, done = 0; k < c->count; done = c->stops[k++].laps) {
        for (unsigned left = (unsigned)(c->stops[k].laps - done); left; left &= left - 1)
            matrix_multiply_sized(PLANAR, 1, power[__builtin_ctz(left)], vector, vector);
        double there[PLANAR] = {vector[0], vector[1]}, matrix[ENTRIES];
        if (c->stops[k].phase != 0) {
            matrix_in_units(PLANAR, lap_jacobian(c->lap, c->stops[k].phase), c->unit, matrix);
            matrix_multiply_sized(PLANAR, 1, matrix, there, there);
        }
        squares[k] = there[0] * there[0] + there[1] * there[1];
        if (!(squares[k] > 1 / WIDEST_SQUARE && squares[k] < WIDEST_SQUARE))
            return false;
    }
    return true;
}

/* In a plane the second vector's length follows from the area. That takes a third of the time,
 * in what would else be most of the host's work on a large chart. */
static bool follow_area(const course *c, const pass *p, lane to, double radius) {
    enum { RADIUS, START_AREA, CYCLE_AREA, SQUARES };
    double logs[SQUARES + 2 * (MAX_HISTORY + 1)];
    double *areas = logs + SQUARES + c->count;
    logs[RADIUS] = radius, logs[START_AREA] = area_of(c->start.basis);
    logs[CYCLE_AREA] = area_of(c->cycle);
    if (!turn_first_vector(c, radius, logs + SQUARES))
        return false;
    for (int k = 0; c->lap->period > 1 && k < c->count; k++)
        areas[k] = area_of(lap_jacobian(c->lap, c->stops[k].phase));
    same_logs(SQUARES + c->count * (c->lap->period > 1 ? 2 : 1), logs);
    const double *doublings = c->start.doublings;
    for (int k = 0; k < c->count; k++) {
        const stop *s = &c->stops[k];
        const double first =
            doublings[0] * LOG_OF_2 + s->laps * logs[RADIUS] + logs[SQUARES + k] / 2;
        const double area = (doublings[0] + doublings[1]) * LOG_OF_2 + logs[START_AREA] +
                            (s->laps > 0 ? s->laps * logs[CYCLE_AREA] : 0) +
                            (s->phase != 0 ? areas[k] : 0);
        settle_mark_lengths(p, to, s->mark, PLANAR, (double[]){first, area - first});
    }
    return true;
}

void lap_continue_history(const lap *l, const pass *p, lane to, double radius) {
    course c;
    c.lap = l, c.count = list_stops(p, l->period, c.stops);
    settle_frame(p, to, &c.start, c.unit);
    matrix_in_units(l->dimension, lap_jacobian(l, l->period), c.unit, c.cycle);
    /* Unless the cycle turns both axes, its powers could wipe out a vector that lies on one. */
    const bool turns = c.start.columns == PLANAR && c.cycle[1] != 0 && c.cycle[2] != 0;
    if (c.count > 0 && !(turns && follow_area(&c, p, to, radius)))
        follow_frame(&c, p, to);
}
