#include "plot/lineage.h"

#include <stdlib.h>
#include <string.h>

#include "report/attractors.h"
#include "report/scan.h"

/* Two attractors score up to 1 for the starts that they share, and up to 1 for lying within NEAR of
 * each other, as a share of the scene. They are the same from a score of LIKE. */
#define NEAR 0.3
#define LIKE 0.4
#define OTHER_PERIOD 0.15

enum { MOST_VALUES = 400, MOST_COMPARED = 1 << 16, NO_LINE = -1 };

typedef struct {
    const plan *plan;
    size_t stride, seen; /* of the starts whose labels are kept */
    attractor_table table;
    span boxes[MAX_ATTRACTORS][2 * MAX_DIM]; /* around each; an angle has its sine and its cosine */
    bool rests[MAX_ATTRACTORS];
    int lines[MAX_ATTRACTORS];
    size_t lost[KIND_COUNT];
    int16_t labels[MOST_COMPARED];
} slice;

typedef struct {
    slice slices[2];
    double scores[MAX_ATTRACTORS][MAX_ATTRACTORS];
} matching;

static void add_start(slice *s, const scan *batch, size_t i) {
    const model *m = &s->plan->model;
    const int label = (int)batch->column[COLUMN_ATTRACTOR][i];
    const status verdict = (status)batch->column[COLUMN_STATUS][i];
    if (s->seen % s->stride == 0)
        s->labels[s->seen / s->stride] = (int16_t)label;
    s->seen++;
    if (label < 0) {
        s->lost[kind_of_status(verdict)]++;
        return;
    }
    s->rests[label] = batch->column[COLUMN_REGIME][i] == REGIME_EQUILIBRIUM;
    const column_id where = s->rests[label] || !m->kind->segmented ? COLUMN_STATE : COLUMN_SECTION;
    for (int v = 0; v < m->dimension; v++) {
        const double x = scan_value(batch, where, i, (size_t)v);
        const bool angle = m->angles >> v & 1;
        span_add(&s->boxes[label][v], angle ? sin(x) : x);
        span_add(&s->boxes[label][m->dimension + v], angle ? cos(x) : 0);
    }
}

static bool add_starts(void *user, const scan *batch) {
    for (size_t i = 0; i < batch->count; i++)
        add_start(user, batch, i);
    return true;
}

static bool read_slice(slice *s, const reader *file, size_t index, failure *why) {
    const plan *p = &file->plan;
    const selection starts = {.fixed = ~p->start_axes,
                              .index = plan_slice_index(p, plan_slice_of(p, index), 0)};
    /* An odd stride does not fall into step with the rows of a grid as readily. */
    s->plan = p, s->stride = (plan_starts(p) / MOST_COMPARED + 1) | 1, s->seen = 0;
    memset(s->lost, 0, sizeof s->lost);
    for (size_t a = 0; a < MAX_ATTRACTORS; a++) {
        s->lines[a] = NO_LINE, s->rests[a] = false;
        for (int k = 0; k < 2 * p->model.dimension; k++)
            s->boxes[a][k] = EMPTY_SPAN;
    }
    return attractors_read(file, index, &s->table, why) &&
           scan_file(file, &starts,
                     SCAN_OF(COLUMN_ATTRACTOR) | SCAN_OF(COLUMN_STATUS) | SCAN_OF(COLUMN_REGIME) |
                         SCAN_OF(COLUMN_STATE) | SCAN_OF(COLUMN_SECTION),
                     add_starts, s, why);
}

/* The size of each coordinate: that of all attractors and starts, unless that is mere rounding. */
static void measure_scene(const slice *const both[2], double *sizes) {
    const plan *p = both[0]->plan;
    double largest = 1e-300;
    for (int k = 0; k < 2 * p->model.dimension; k++) {
        span all = EMPTY_SPAN;
        for (int i = 0; i < 2; i++)
            for (size_t a = 0; a < both[i]->table.count; a++)
                span_join(&all, both[i]->boxes[a][k]);
        if (k < p->model.dimension && p->start_of[k] != NO_PARAMETER) {
            const value *starts = &p->settings->parameters[p->start_of[k]];
            span_join(&all, (span){starts->from, starts->to});
        }
        sizes[k] = p->model.angles >> k % p->model.dimension & 1 ? 2 : fmax(span_width(all), 0);
        largest = fmax(largest, sizes[k]);
    }
    for (int k = 0; k < 2 * p->model.dimension; k++)
        sizes[k] = fmax(sizes[k], 0.05 * largest);
}

static double distance(const span *a, const span *b, const double *sizes, int count) {
    double most = 0;
    for (int k = 0; k < count; k++)
        most = fmax(most, (fabs(a[k].low - b[k].low) + fabs(a[k].high - b[k].high)) / 2 / sizes[k]);
    return most;
}

/* A period changes by doubling or halving, or on the way into chaos or out of it. */
static bool may_become(double a, double b) {
    int power = 0;
    return a == 0 || b == 0 || frexp(a / b, &power) == 0.5;
}

static void score(matching *m, const slice *old, const slice *now) {
    const size_t compared = (now->seen + now->stride - 1) / now->stride;
    double sizes[2 * MAX_DIM] = {0}, old_counts[MAX_ATTRACTORS] = {0}, counts[MAX_ATTRACTORS] = {0};
    memset(m->scores, 0, sizeof m->scores);
    for (size_t i = 0; i < compared; i++) {
        if (old->labels[i] >= 0)
            old_counts[old->labels[i]]++;
        if (now->labels[i] >= 0)
            counts[now->labels[i]]++;
        if (old->labels[i] >= 0 && now->labels[i] >= 0)
            m->scores[old->labels[i]][now->labels[i]]++;
    }
    measure_scene((const slice *[]){old, now}, sizes);
    for (size_t a = 0; a < old->table.count; a++)
        for (size_t b = 0; b < now->table.count; b++) {
            const double shared = m->scores[a][b],
                         periods[] = {old->table.period[a], now->table.period[b]};
            const double apart =
                distance(old->boxes[a], now->boxes[b], sizes, 2 * now->plan->model.dimension);
            m->scores[a][b] = !may_become(periods[0], periods[1])
                                  ? 0
                                  : shared / fmax(old_counts[a] + counts[b] - shared, 1) +
                                        fmax(1 - apart / NEAR, 0) -
                                        OTHER_PERIOD * (periods[0] != periods[1]);
        }
}

/* The likeliest pair first. */
static void inherit(matching *m, slice *old, slice *now) {
    score(m, old, now);
    for (;;) {
        double best = LIKE;
        int *from = NULL, *to = NULL;
        for (size_t a = 0; a < old->table.count; a++)
            for (size_t b = 0; old->lines[a] != NO_LINE && b < now->table.count; b++)
                if (now->lines[b] == NO_LINE && m->scores[a][b] > best)
                    best = m->scores[a][b], from = &old->lines[a], to = &now->lines[b];
        if (!from)
            return;
        *to = *from, *from = NO_LINE;
    }
}

static void record(lineage *l, size_t bin, slice *s) {
    l->filled[bin] = true;
    for (kind k = 0; k < KIND_COUNT; k++)
        l->lost[bin][k] = (float)s->lost[k] / (float)s->seen;
    for (size_t a = 0; a < s->table.count; a++) {
        if (s->lines[a] == NO_LINE && l->count == MOST_LINES)
            continue;
        s->lines[a] = s->lines[a] == NO_LINE ? (int)l->count++ : s->lines[a];
        line_of_attractors *line = &l->lines[s->lines[a]];
        const double period = s->rests[a] ? 0 : s->table.period[a];
        l->shares[bin][s->lines[a]] = (float)s->table.fraction[a];
        line->sum += s->table.fraction[a];
        line->periods |= period > 0 ? (uint64_t)1 << (int)(fmin(period, 64) - 1) : 0;
        line->rests |= s->rests[a], line->aperiodic |= period == 0 && !s->rests[a];
    }
}

lineage *lineage_take(const canvas *c, const subject *s, failure *why) {
    const plan *p = &s->file->plan;
    lineage *l = calloc(1, sizeof *l);
    matching *m = calloc(1, sizeof *m);
    size_t examples[MAX_BINS] = {0}; /* from 1 */
    bool ok = (l && m) || NO_MEMORY(why);
    if (ok)
        ruler_along(&l->ruler, c, SIDE_X, p, s->across,
                    c->medium->text ? c->medium->columns : MOST_VALUES);
    for (size_t i = 0; ok && i < s->across->count; i++) {
        const size_t index = s->at.index + i * s->across->stride,
                     bin = ruler_bin_of_point(&l->ruler, index);
        if (bin != NO_BIN)
            examples[bin] = index + 1;
    }
    for (size_t bin = 0, read = 0; ok && bin < l->ruler.bins; bin++) {
        slice *now = &m->slices[read % 2], *old = &m->slices[(read + 1) % 2];
        if (!examples[bin] || !(ok = read_slice(now, s->file, examples[bin] - 1, why)))
            continue;
        if (read++ > 0)
            inherit(m, old, now);
        record(l, bin, now);
    }
    free(m);
    if (ok)
        return l;
    free(l);
    return NULL;
}
