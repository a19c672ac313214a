#include "analysis/atlas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Of the orbit's size. Orbits count as periodic at 1e-6, but may have run on different rungs. */
#define SAME_POINT 1e-3
enum { GRID = 192, MARGIN = GRID / 12 }; /* cells along each variable; those left around the set */

struct limit_set {
    census_entry entry; /* its state is the leftmost section point */
    bool attracts, chaotic;
    size_t reached;
    /* A cycle. */
    double *points;
    size_t point_count;
    double tolerance;
    /* A chaotic set. */
    uint8_t *cells; /* a bit for each */
    double corner[STATE_SIZE], cell_size[STATE_SIZE];
};

/* -1 on the grid's rim and beyond. */
static int cell_of(const limit_set *s, const double *state) {
    int cell = 0;
    for (int i = 0; i < STATE_SIZE; i++) {
        const double place = (state[i] - s->corner[i]) / s->cell_size[i];
        if (!(place >= 1 && place < GRID - 1))
            return -1;
        cell = cell * GRID + (int)place;
    }
    return cell;
}

static bool holds(const limit_set *s, const double *state) {
    if (s->chaotic) {
        const int cell = cell_of(s, state);
        return cell >= 0 && s->cells[cell / 8] >> cell % 8 & 1;
    }
    for (const double *p = s->points; p < s->points + s->point_count * STATE_SIZE; p += STATE_SIZE)
        if (fabs(p[0] - state[0]) <= s->tolerance && fabs(p[1] - state[1]) <= s->tolerance)
            return true;
    return false;
}

static bool matches(const limit_set *s, const ending *e) {
    return s->chaotic == e->chaotic && holds(s, e->state);
}

bool atlas_knows(const atlas *a, const ending *e) {
    for (size_t i = 0; i < a->count; i++)
        if (matches(&a->sets[i], e))
            return true;
    return a->count == MAX_ATTRACTORS;
}

static bool append(atlas *a, limit_set s, const double *sections, size_t count) {
    const double *leftmost = sections;
    for (const double *p = sections; p < sections + count * STATE_SIZE; p += STATE_SIZE)
        leftmost = p[0] < leftmost[0] ? p : leftmost;
    memcpy(s.entry.state, leftmost, sizeof s.entry.state);
    if (!ARRAY_RESERVE(a->sets, a->room, a->count + 1)) {
        free(s.points);
        free(s.cells);
        return false;
    }
    a->sets[a->count++] = s;
    return true;
}

bool atlas_add_cycle(atlas *a, const double *sections, size_t count, int period, double size,
                     bool attracts) {
    const size_t bytes = count * STATE_SIZE * sizeof *sections;
    const limit_set s = {.entry.period = period,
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
static void mark_cells(limit_set *s, const double *sections, size_t count) {
    for (size_t k = 0; k < count; k++) {
        const int centre = cell_of(s, sections + k * STATE_SIZE);
        for (int n = 0; centre >= 0 && n < 9; n++) {
            const int cell = centre + (n / 3 - 1) * GRID + n % 3 - 1;
            s->cells[cell / 8] |= (uint8_t)(1 << cell % 8);
        }
    }
}

static void fit_grid(limit_set *s, const double *sections, size_t count) {
    for (size_t i = 0; i < STATE_SIZE; i++) {
        double low = sections[i], high = low;
        for (size_t k = 0; k < count; k++) {
            low = fmin(low, sections[k * STATE_SIZE + i]);
            high = fmax(high, sections[k * STATE_SIZE + i]);
        }
        s->cell_size[i] = fmax(high - low, 1e-9 * fabs(high) + 1e-100) / (GRID - 2 * MARGIN);
        s->corner[i] = low - MARGIN * s->cell_size[i];
    }
}

static bool mostly_within(const limit_set *s, const double *sections, size_t count) {
    size_t inside = 0;
    for (size_t k = 0; k < count; k++)
        inside += holds(s, sections + k * STATE_SIZE);
    return inside > count - count / 10;
}

bool atlas_add_chaos(atlas *a, const double *sections, size_t count, bool attracts) {
    for (limit_set *known = a->sets; known < a->sets + a->count; known++)
        if (known->chaotic && mostly_within(known, sections, count)) {
            /* One orbit that leaves a set shows that it is a saddle. */
            known->attracts = known->attracts && attracts;
            mark_cells(known, sections, count);
            return true;
        }
    limit_set s = {.attracts = attracts, .chaotic = true, .cells = calloc(GRID * GRID / 8, 1)};
    if (!s.cells)
        return false;
    fit_grid(&s, sections, count);
    mark_cells(&s, sections, count);
    return append(a, s, sections, count);
}

static int compare_sets(const void *first, const void *second) {
    const limit_set *a = first, *b = second;
    if (a->attracts != b->attracts)
        return b->attracts - a->attracts;
    if (a->chaotic != b->chaotic)
        return a->chaotic - b->chaotic;
    if (a->entry.period != b->entry.period)
        return a->entry.period - b->entry.period;
    const int i = a->entry.state[0] == b->entry.state[0];
    return (a->entry.state[i] > b->entry.state[i]) - (a->entry.state[i] < b->entry.state[i]);
}

void atlas_number(atlas *a) {
    if (a->count > 1)
        qsort(a->sets, a->count, sizeof *a->sets, compare_sets);
}

int atlas_count(atlas *a, const ending *e) {
    limit_set *found = NULL;
    for (size_t i = 0; i < a->count && a->sets[i].attracts; i++) {
        if (!matches(&a->sets[i], e))
            continue;
        if (found)
            return NO_ATTRACTOR;
        found = &a->sets[i];
    }
    if (!found)
        return NO_ATTRACTOR;
    found->reached++;
    return (int)(found - a->sets);
}

size_t atlas_list(const atlas *a, size_t starts, census_entry *entries) {
    size_t count = 0;
    for (; count < a->count && a->sets[count].attracts; count++) {
        entries[count] = a->sets[count].entry;
        entries[count].fraction = (double)a->sets[count].reached / (double)starts;
    }
    return count;
}

void atlas_free(atlas *a) {
    for (size_t i = 0; i < a->count; i++) {
        free(a->sets[i].points);
        free(a->sets[i].cells);
    }
    free(a->sets);
    *a = (atlas){0};
}
