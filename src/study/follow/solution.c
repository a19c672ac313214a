#include "study/follow/solution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

static size_t numbers_of(const problem *p, const solution *s) {
    return 3 * s->length + (size_t)((s->nodes + p->longest_period) * s->dimension);
}

static solution *allocate(const problem *p, solution shape) {
    shape.length = FIRST_NODE + (size_t)(shape.nodes * (shape.dimension + 1));
    solution *s = problem_keep(p, malloc(sizeof *s + numbers_of(p, &shape) * sizeof(double)));
    if (!s)
        return NULL;
    *s = shape;
    s->z = (double *)(s + 1);
    s->tangent = s->z + s->length, s->bend = s->tangent + s->length;
    s->normals = s->bend + s->length;
    s->sections = s->normals + (ptrdiff_t)s->nodes * s->dimension;
    memset(s->z, 0, numbers_of(p, s) * sizeof(double));
    return s;
}

solution *solution_create(const problem *p, int nodes, int periods) {
    return allocate(
        p, (solution){.dimension = p->model->dimension, .nodes = nodes, .periods = periods});
}

solution *solution_like(const problem *p, const solution *like, int nodes) {
    solution shape = *like;
    shape.nodes = nodes, shape.reach = 0;
    solution *s = allocate(p, shape);
    if (s) {
        memcpy(s->z, like->z, FIRST_NODE * sizeof *s->z);
        memcpy(s->tangent, like->tangent, FIRST_NODE * sizeof *s->z);
        memcpy(s->sections, like->sections,
               (size_t)(like->found.sections * s->dimension) * sizeof *s->z);
    }
    return s;
}

solution *solution_copy(const problem *p, const solution *from) {
    solution *s = allocate(p, *from);
    if (s)
        memcpy(s->z, from->z, numbers_of(p, s) * sizeof *s->z);
    return s;
}

solution *solution_ahead(const problem *p, const solution *from, double s) {
    solution *guess = solution_copy(p, from);
    if (!guess)
        return NULL;
    for (size_t k = 0; k < from->length; k++)
        guess->z[k] += s * (from->tangent[k] + s * from->bend[k]);
    guess->kind = from->curve, guess->reason = REASON_NONE, guess->reach = 0;
    return guess;
}

double solution_span(const solution *s) {
    double sum = 0;
    for (int i = 0; i < s->nodes; i++)
        sum += span_of(s, i);
    return sum;
}

void solution_weights(const solution *s, double *weights) {
    const int n = s->dimension;
    const double span = solution_span(s);
    double node[MAX_MATRIX_DIM + 1];
    for (int v = 0; v < n; v++)
        node[v] = 1 / (s->size[v] * s->size[v] * s->nodes);
    node[n] = s->periods > 0 ? s->nodes / (span * span) : 0;
    for (int k = 0; k < FIRST_NODE; k++)
        weights[k] = 1;
    for (int i = 0; i < s->nodes; i++)
        memcpy(node_in(s, weights, i), node, (size_t)(n + 1) * sizeof *node);
}

enum { MOST_UNKNOWNS = FIRST_NODE + MOST_NODES * (MAX_MATRIX_DIM + 1) };

double solution_dot(const solution *s, const double *a, const double *b) {
    double weights[MOST_UNKNOWNS], sum = 0;
    solution_weights(s, weights);
    for (size_t k = 0; k < s->length; k++)
        sum += weights[k] * a[k] * b[k];
    return sum;
}

void solution_normalise_tangent(solution *s) {
    const double length = sqrt(solution_dot(s, s->tangent, s->tangent));
    for (size_t k = 0; k < s->length; k++)
        s->tangent[k] /= length;
}

void solution_lead_to(solution *s, const solution *next) {
    for (size_t k = 0; k < s->length; k++)
        s->bend[k] = next->z[k] - s->z[k];
    s->reach = solution_dot(s, s->tangent, s->bend);
    for (size_t k = 0; k < s->length; k++)
        s->bend[k] = (s->bend[k] / s->reach - s->tangent[k]) / s->reach;
}

double solution_extent(const solution *s) {
    double extent = 0;
    for (int i = 0; i < s->dimension; i++)
        extent = fmax(extent, (s->found.most[i] - s->found.least[i]) / s->size[i]);
    return extent;
}

static void add_entry(signature *d, double difference) {
    d->at[d->length++] = isnan(difference) ? 0 : difference;
}

/* How far the sections spread along a direction that no symmetry respects. Cycles that turn into
 * their negatives half way round all have the centre 0, and differ in this. */
static double spread_of(const problem *p, const solution *s, const double *size, int direction) {
    const int n = s->dimension, count = s->found.sections;
    double sum = 0, squares = 0;
    for (int k = 1; k < count; k++) {
        double along = 0;
        for (int v = 0; v < n; v++)
            if (!(p->model->angles >> v & 1))
                along += (s->sections[k * n + v] - s->sections[v]) / size[v] *
                         (fmod((v + 1) * (direction ? 0.7549 : 0.618), 1) - 0.5);
        sum += along, squares += along * along;
    }
    return count > 0 ? sqrt(fmax(squares - sum * sum / count, 0) / count) : NAN;
}

signature solution_difference(const problem *p, const solution *a, const solution *b) {
    const findings *from = &a->found, *to = &b->found;
    const variable_set angles = p->model->angles;
    signature d = {0};
    for (int k = 0; k < p->axis_count; k++)
        add_entry(&d, b->z[k] - a->z[k]);
    if (solution_is_autonomous(p, a))
        add_entry(&d, (to->time - from->time) / from->time);
    if (!(angles & 1))
        add_entry(&d, (to->amplitude - from->amplitude) / a->size[0]);
    for (int i = 0, k = 0; i < a->dimension; i++)
        for (int part = 0; part <= (int)(angles >> i & 1); part++, k++)
            add_entry(&d, (to->centre[k] - from->centre[k]) / a->size[i]);
    for (int k = 0; k < SPREADS; k++)
        add_entry(&d, spread_of(p, b, a->size, k) - spread_of(p, a, a->size, k));
    return d;
}

double solution_distance(const problem *p, const solution *a, const solution *b) {
    const signature d = solution_difference(p, a, b);
    return matrix_norm(d.length, d.at);
}

void solution_find_centre(const problem *p, solution *s) {
    const int n = s->dimension, count = s->found.sections;
    double *centre = s->found.centre;
    for (int i = 0; i < n; i++) {
        const int angle = (int)(p->model->angles >> i & 1);
        double sums[2] = {0};
        for (int k = 0; k < count; k++) {
            double parts[2] = {s->sections[k * n + i], 0};
            if (angle)
                same_sincos(parts[0] / FULL_TURN, &parts[0], &parts[1]);
            sums[0] += parts[0], sums[1] += parts[1];
        }
        for (int part = 0; part <= angle; part++)
            *centre++ = count > 0 ? sums[part] / count : NAN;
    }
}

int solution_repeats_after(const problem *p, const solution *s, double within) {
    const int n = s->dimension, count = s->found.sections;
    for (int lag = 1; lag < count; lag++) {
        bool repeats = count % lag == 0;
        for (int k = lag; repeats && k < count; k++)
            repeats = problem_gap(p, s->sections + (ptrdiff_t)k * n,
                                  s->sections + (ptrdiff_t)(k - lag) * n, s->size) <= within;
        if (repeats)
            return lag;
    }
    return count;
}

void solution_collapse(const problem *p, solution *s) {
    findings *f = &s->found;
    const size_t bytes = (size_t)s->dimension * sizeof *s->z;
    memcpy(s->sections, node_of(s, 0), bytes);
    memcpy(f->least, s->sections, bytes), memcpy(f->most, s->sections, bytes);
    f->sections = f->period = 1, f->amplitude = fabs(*s->sections), f->time = solution_span(s);
    solution_find_centre(p, s);
}

bool solution_move(solution *s, const double *change, double share) {
    bool sound = true;
    for (size_t k = 0; k < s->length; k++)
        s->z[k] += share * change[k];
    for (int i = 0; s->periods > 0 && i < s->nodes; i++)
        sound = sound && span_of(s, i) > 0;
    return sound;
}
