#include "study/follow/ending.h"

#include <math.h>

#define NEAR_AN_EDGE 1e-7
#define UNBOUNDED 1e6 /* times a variable's outer scale */
#define FAR_OUT 30    /* likewise, for an arc that no longer moves along the axes */
#define STEEP 1e-3    /* of a tangent along the axes */
#define SLOWED 100    /* times its first time: a cycle that slows down all round */
#define UPRIGHT 1e-6
#define LINGERING 1e-5  /* of a tangent along the axes, while the cycle's time grows */
#define STANDSTILL 0.05 /* of its mean speed, which is what it slows to */
#define STALL_SLACK 100
#define DEGENERATE 1e-4 /* a factor of the fold's test */
#define SMALL_CYCLE 0.3 /* in its variables' sizes */
#define NEAR_A_VERTEX 0.01

static double along_axes(const solution *s) {
    return matrix_norm(MAX_FOLLOWED, s->tangent);
}

static bool lingers(const problem *p, const solution *s, double slack) {
    const int n = s->dimension;
    double stretch = 0, slowest = INFINITY;
    for (int i = 0; i < s->nodes; i++) {
        double speed = 0;
        for (int v = 0; v < n; v++)
            speed = fmax(speed, fabs(s->normals[i * n + v]) / s->size[v]);
        stretch += node_in(s, s->tangent, i)[n], slowest = fmin(slowest, speed);
    }
    return solution_is_autonomous(p, s) && stretch > 0 && along_axes(s) < LINGERING * slack &&
           slowest * solution_span(s) < STANDSTILL * solution_extent(s);
}

row_reason ending_reason(const problem *p, const solution *start, const solution *s) {
    for (int v = 0; v < s->dimension; v++)
        if (along_axes(s) < STEEP &&
            s->size[v] > (along_axes(s) < UPRIGHT ? FAR_OUT : UNBOUNDED) * p->outer[v])
            return REASON_UNBOUNDED;
    const bool crawls = solution_is_autonomous(p, s) && along_axes(s) < STEEP &&
                        s->found.time > SLOWED * start->found.time;
    return crawls || lingers(p, s, 1) ? REASON_HOMOCLINIC : REASON_NONE;
}

bool ending_heads_out(const problem *p, const solution *s, double margin) {
    for (int k = 0; k < p->axis_count; k++)
        if (s->tangent[k] != 0 && fabs(s->z[k] - (s->tangent[k] > 0)) <= margin)
            return true;
    return false;
}

row_reason ending_of_stall(const problem *p, solution *s, bool grazes) {
    if (ending_heads_out(p, s, NEAR_AN_EDGE)) {
        for (int k = 0; k < p->axis_count; k++)
            s->z[k] = fabs(s->z[k] - round(s->z[k])) <= NEAR_AN_EDGE ? round(s->z[k]) : s->z[k];
        return REASON_EDGE;
    }
    if (grazes)
        return REASON_GRAZING;
    if (lingers(p, s, STALL_SLACK))
        return REASON_HOMOCLINIC;
    return s->curve == ROW_REGULAR && s->found.critical.next_to_fold < DEGENERATE ? REASON_JUNCTION
                                                                                  : REASON_STALLED;
}

static void find_mean(const solution *s, double *unknowns, double *mean) {
    for (int v = 0; v < s->dimension; v++) {
        mean[v] = 0;
        for (int i = 0; i < s->nodes; i++)
            mean[v] += node_in(s, unknowns, i)[v] / s->nodes;
    }
}

/* The nodes of a small cycle run straight at their mean. */
static double collapse_ahead(const solution *s) {
    double mean[MAX_MATRIX_DIM], square = 0, closing = 0;
    find_mean(s, s->z, mean);
    for (int i = 0; i < s->nodes; i++)
        for (int v = 0; v < s->dimension; v++) {
            const double off = (node_of(s, i)[v] - mean[v]) / s->size[v];
            square += off * off, closing -= off * node_in(s, s->tangent, i)[v] / s->size[v];
        }
    return closing > 0 ? square / closing : INFINITY;
}

static bool is_small_cycle(const problem *p, const solution *s) {
    return solution_is_autonomous(p, s) && s->found.leaps == 0 && solution_extent(s) < SMALL_CYCLE;
}

/* At a cusp the tangent's part along the axes vanishes too, but the exposure does not. */
double ending_vertex_ahead(const problem *p, const solution *a, const solution *b) {
    const double slowing = along_axes(b) / along_axes(a);
    if (is_small_cycle(p, b))
        return collapse_ahead(b);
    if (b->curve != ROW_FOLD || !(slowing < 0.95) ||
        !(b->found.exposure / a->found.exposure < (1 + slowing) / 2))
        return INFINITY;
    return a->reach * slowing / (1 - slowing);
}

/* The places and the time are even about the vertex. */
solution *ending_at_vertex(const problem *p, const solution *b, double ahead) {
    solution *end =
        ahead < NEAR_A_VERTEX && along_axes(b) < 2 * NEAR_A_VERTEX ? solution_ahead(p, b, 0) : NULL;
    if (!end)
        return NULL;
    double mean[MAX_MATRIX_DIM], drift[MAX_MATRIX_DIM];
    const int n = b->dimension;
    for (int k = 0; k < p->axis_count; k++)
        end->z[k] = fmin(fmax(b->z[k] + ahead / 2 * b->tangent[k], 0), 1);
    end->reason = REASON_JUNCTION;
    if (!is_small_cycle(p, b)) {
        for (size_t k = FIRST_NODE; k < b->length; k++)
            end->z[k] += ahead * b->tangent[k];
        return end;
    }
    find_mean(b, b->z, mean), find_mean(b, b->tangent, drift);
    for (int i = 0; i < b->nodes; i++) {
        for (int v = 0; v < n; v++)
            node_of(end, i)[v] = mean[v] + ahead * drift[v];
        node_of(end, i)[n] += ahead / 2 * node_in(b, b->tangent, i)[n];
    }
    solution_collapse(p, end);
    return end;
}
