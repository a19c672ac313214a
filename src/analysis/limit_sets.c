#include "analysis/limit_sets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/portable.h"

/* Of the orbit's size. Orbits count as periodic at 1e-6, but may have run with different steps. */
#define SAME_POINT 1e-3
enum { GRID = 192, MARGIN = GRID / 12 }; /* cells along each variable; those left around the set */

struct limit_set {
    int period;
    double leftmost[MAX_DIM]; /* of its section points */
    bool attracts, cloud;
    size_t reached;
    /* A cycle. */
    double *points;
    size_t point_count;
    double tolerance;
    /* A cloud. */
    uint8_t *cells; /* a bit for each */
    double corner[2], cell_size[2];
};

/* The grid lies in a plane. Further variables are mixed in with weights that favour no symmetry. */
static double projected(const limit_sets *a, const double *state, int side) {
    double sum = side < a->dimension ? state[side] : 0;
    for (int i = 2; i < a->dimension; i++)
        sum += state[i] * (fmod((2 * i + side) * 0.6180339887, 1) + 0.25) * (side ? -1 : 1);
    return sum;
}

/* -1 on the grid's rim and beyond. */
static int cell_of(const limit_sets *a, const limit_set *s, const double *state) {
    int cell = 0;
    for (int side = 0; side < 2; side++) {
        const double place = (projected(a, state, side) - s->corner[side]) / s->cell_size[side];
        if (!(place >= 1 && place < GRID - 1))
            return -1;
        cell = cell * GRID + (int)place;
    }
    return cell;
}

static bool is_near(const limit_sets *a, const double *first, const double *second,
                    double tolerance) {
    for (int i = 0; i < a->dimension; i++) {
        const double gap = fabs(first[i] - second[i]);
        if (!((a->angles >> i & 1 ? fmin(gap, FULL_TURN - gap) : gap) <= tolerance))
            return false;
    }
    return true;
}

static bool holds(const limit_sets *a, const limit_set *s, const double *state) {
    if (s->cloud) {
        const int cell = cell_of(a, s, state);
        return cell >= 0 && s->cells[cell / 8] >> cell % 8 & 1;
    }
    for (size_t k = 0; k < s->point_count; k++)
        if (is_near(a, s->points + k * (size_t)a->dimension, state, s->tolerance))
            return true;
    return false;
}

static bool matches(const limit_sets *a, const limit_set *s, const ending *e) {
    return s->cloud == e->cloud && holds(a, s, e->state);
}

bool limit_sets_knows(const limit_sets *a, const ending *e) {
    for (size_t i = 0; i < a->count; i++)
        if (matches(a, &a->sets[i], e))
            return true;
    return a->count == MAX_ATTRACTORS;
}

static bool append(limit_sets *a, limit_set s, const double *sections, size_t count) {
    const size_t n = (size_t)a->dimension;
    const double *leftmost = sections;
    for (const double *p = sections; p < sections + count * n; p += n)
        leftmost = p[0] < leftmost[0] ? p : leftmost;
    memcpy(s.leftmost, leftmost, n * sizeof *leftmost);
    if (!ARRAY_RESERVE(a->sets, a->room, a->count + 1)) {
        free(s.points);
        free(s.cells);
        return false;
    }
    a->sets[a->count++] = s;
    return true;
}

bool limit_sets_add_cycle(limit_sets *a, const double *sections, size_t count, int period,
                          double size, bool attracts) {
    const size_t bytes = count * (size_t)a->dimension * sizeof *sections;
    const limit_set s = {.period = period,
                         .attracts = attracts,
                         .points = malloc(bytes),
                         .point_count = count,
                         .tolerance = SAME_POINT * size};
    if (!s.points)
        return false;
    memcpy(s.points, sections, bytes);
    return append(a, s, sections, count);
}

/* With the cells around each, to make up for the points that a finite orbit misses. */
static void mark_cells(const limit_sets *a, limit_set *s, const double *sections, size_t count) {
    for (size_t k = 0; k < count; k++) {
        const int centre = cell_of(a, s, sections + k * (size_t)a->dimension);
        for (int n = 0; centre >= 0 && n < 9; n++) {
            const int cell = centre + (n / 3 - 1) * GRID + n % 3 - 1;
            s->cells[cell / 8] |= (uint8_t)(1 << cell % 8);
        }
    }
}

static void fit_grid(const limit_sets *a, limit_set *s, const double *sections, size_t count) {
    for (int side = 0; side < 2; side++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t k = 0; k < count; k++) {
            const double x = projected(a, sections + k * (size_t)a->dimension, side);
            low = fmin(low, x), high = fmax(high, x);
        }
        s->cell_size[side] = fmax(high - low, 1e-9 * fabs(high) + 1e-100) / (GRID - 2 * MARGIN);
        s->corner[side] = low - MARGIN * s->cell_size[side];
    }
    /* A section at x = 0 leaves only rounding along x. */
    for (int side = 0; side < 2; side++)
        if (s->cell_size[side] < 1e-6 * s->cell_size[1 - side]) {
            s->cell_size[side] = 1e-3 * s->cell_size[1 - side];
            s->corner[side] -= (MARGIN + 0.5) * s->cell_size[side];
        }
}

static bool mostly_within(const limit_sets *a, const limit_set *s, const double *sections,
                          size_t count) {
    size_t inside = 0;
    for (size_t k = 0; k < count; k++)
        inside += holds(a, s, sections + k * (size_t)a->dimension);
    return inside > count - count / 10;
}

bool limit_sets_add_cloud(limit_sets *a, const double *sections, size_t count, bool attracts) {
    for (limit_set *known = a->sets; known < a->sets + a->count; known++)
        if (known->cloud && mostly_within(a, known, sections, count)) {
            /* One orbit that leaves a set shows that it is a saddle. */
            known->attracts = known->attracts && attracts;
            mark_cells(a, known, sections, count);
            return true;
        }
    limit_set s = {.attracts = attracts, .cloud = true, .cells = calloc(GRID * GRID / 8, 1)};
    if (!s.cells)
        return false;
    fit_grid(a, &s, sections, count);
    mark_cells(a, &s, sections, count);
    return append(a, s, sections, count);
}

static int compare_sets(const void *first, const void *second) {
    const limit_set *a = first, *b = second;
    if (a->attracts != b->attracts)
        return b->attracts - a->attracts;
    if (a->cloud != b->cloud)
        return a->cloud - b->cloud;
    if (a->period != b->period)
        return a->period - b->period;
    const int i = a->leftmost[0] == b->leftmost[0];
    return (a->leftmost[i] > b->leftmost[i]) - (a->leftmost[i] < b->leftmost[i]);
}

void limit_sets_number(limit_sets *a) {
    if (a->count > 1)
        qsort(a->sets, a->count, sizeof *a->sets, compare_sets);
}

int limit_sets_label(const limit_sets *a, const ending *e) {
    const limit_set *found = NULL;
    for (size_t i = 0; i < a->count && a->sets[i].attracts; i++) {
        if (!matches(a, &a->sets[i], e))
            continue;
        if (found)
            return NO_ATTRACTOR;
        found = &a->sets[i];
    }
    return found ? (int)(found - a->sets) : NO_ATTRACTOR;
}

void limit_sets_count(limit_sets *a, int label) {
    if (label != NO_ATTRACTOR)
        a->sets[label].reached++;
}

bool limit_sets_list(const limit_sets *a, size_t starts, attractor_list *to) {
    for (size_t i = 0; i < a->count && a->sets[i].attracts; i++) {
        const limit_set *s = &a->sets[i];
        if (!attractor_list_add(to, s->period, (double)s->reached / (double)starts, s->leftmost))
            return false;
    }
    return true;
}

void limit_sets_free(limit_sets *a) {
    for (size_t i = 0; i < a->count; i++) {
        free(a->sets[i].points);
        free(a->sets[i].cells);
    }
    free(a->sets);
    *a = (limit_sets){0};
}
