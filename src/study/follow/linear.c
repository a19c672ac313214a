#include "study/follow/linear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dense.h"

#define DIFFERENCE 1e-6
#define DISPLACEMENT 5e-8 /* of a shot's end, beyond which a difference has needless truncation */
#define LEAST_SHARE 1e-5  /* of DIFFERENCE */
#define SIDE_DIFFERENCE 1e-4 /* a central one, whose own derivatives are taken */
#define ESCAPE 1e6           /* times a variable's size */
#define FIRST_STEP 0.7       /* of a segment's mean step */

static void choose_variants(linearisation *l, const problem *p, const solution *s) {
    const bool autonomous = solution_is_autonomous(p, s);
    l->width = s->dimension + autonomous, l->columns = l->width + s->free + 1;
    l->moved_axes = s->free < p->axis_count ? s->free : p->axis_count;
    l->variants = 1 + l->moved_axes + (s->curve == ROW_REGULAR ? 0 : l->width);
    l->sides = s->curve == ROW_BRANCHING ? SIDES : 1;
    l->shot_count = (size_t)l->variants * (size_t)l->sides * (size_t)s->nodes;
}

size_t linear_shot_count(const problem *p, const solution *s) {
    linearisation l;
    choose_variants(&l, p, s);
    return l.shot_count;
}

static size_t crossing_numbers(const problem *p) {
    return (size_t)p->longest_period * (1 + (size_t)p->model->dimension);
}

bool linear_create(linearisation *l, const problem *p, solution *s, shot *shots) {
    choose_variants(l, p, s);
    l->problem = p, l->solution = s, l->shots = shots;
    const size_t m = (size_t)s->nodes, d = (size_t)l->width, columns = (size_t)l->columns;
    cyclic_system *c = &l->system;
    *c = (cyclic_system){.nodes = s->nodes, .dimension = l->width, .columns = l->columns};
    const struct {
        double **place;
        size_t count;
    } parts[] = {{&l->crossings, m * crossing_numbers(p)},
                 {&l->general, s->length * columns},
                 {&c->blocks, m * d * columns},
                 {&c->responses, m * d * columns},
                 {&c->closing, d * columns},
                 {&c->room, cyclic_room(s->nodes, l->width, l->columns)}};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        total += parts[i].count;
    double *next = problem_keep(p, malloc(total * sizeof *next));
    for (size_t i = 0; next && i < COUNT_OF(parts); next += parts[i++].count)
        *parts[i].place = next;
    return next != NULL;
}

void linear_free(linearisation *l) {
    free(l->crossings);
}

double linear_side_difference(const linearisation *l) {
    double least = INFINITY;
    for (int a = 0; a < l->moved_axes; a++)
        least = fmin(least,
                     interval_difference(&l->problem->axes[a], l->solution->z[a], SIDE_DIFFERENCE));
    return least;
}

/* Back along the arc, since a grazing may lie ahead; but not over an edge, beyond which the
 * equation may have no meaning. */
static double axis_move(const problem *p, const solution *s, int a) {
    double move = interval_difference(&p->axes[a], s->z[a], DIFFERENCE);
    if (s->curve != ROW_BRANCHING)
        move = fmax(fmin(move, DISPLACEMENT / s->sensitivity[a]), move * LEAST_SHARE);
    move = copysign(move, -s->tangent[a]);
    return fabs(s->z[a] + move - 0.5) > 0.5 ? copysign(move, 0.5 - s->z[a]) : move;
}

static void place_points(linearisation *l) {
    const problem *p = l->problem;
    const solution *s = l->solution;
    for (int v = 1; v < l->variants; v++)
        l->moves[v] = v <= l->moved_axes ? axis_move(p, s, v - 1) : DIFFERENCE;
    for (int v = 0; v <= l->moved_axes; v++)
        for (int side = 0; side < l->sides; side++) {
            const double aside = side == 0 ? 0 : linear_side_difference(l) * (side == 1 ? 1 : -1);
            double places[MAX_FOLLOWED];
            for (int a = 0; a < MAX_FOLLOWED; a++)
                places[a] = s->z[a] + (a + 1 == v ? l->moves[v] : 0) + aside * s->across[a];
            problem_point(p, places, &l->points[v][side]);
        }
}

static void aim_segment(linearisation *l, int variant, int side, int i, double from) {
    const solution *s = l->solution;
    const int moved = variant - 1 - l->moved_axes, n = s->dimension;
    shot *own = &l->shots[(variant * l->sides + side) * s->nodes + i];
    own->at = &l->points[moved < 0 ? variant : 0][side], own->size = s->size;
    memcpy(own->start, node_of(s, i), (size_t)n * sizeof *own->start);
    own->from = l->problem->model->kind->segmented ? 0 : from, own->span = span_of(s, i);
    own->first_step = s->found.busiest > 0 ? FIRST_STEP * own->span / s->found.busiest : 0;
    own->longest_step = 0, own->log = NULL;
    own->crossings =
        variant + side == 0 ? l->crossings + (size_t)i * crossing_numbers(l->problem) : NULL;
    if (moved >= 0 && moved < n)
        own->start[moved] += l->moves[variant] * s->size[moved];
    else if (moved == n)
        own->span *= 1 + l->moves[variant];
}

void linear_aim(linearisation *l) {
    const solution *s = l->solution;
    double from = s->phase;
    place_points(l);
    for (int i = 0; i < s->nodes; i++) {
        for (int variant = 0; variant < l->variants; variant++)
            for (int side = 0; side < l->sides; side++)
                aim_segment(l, variant, side, i, from);
        from += span_of(s, i);
    }
}

bool linear_fire(const problem *p, bool cycles, volley how, shot *shots, size_t count) {
    const shot_order order = {.tolerance = how.tolerance,
                              .differentiates = true,
                              .measures = how.measures,
                              .crossing_room = how.measures ? p->longest_period : 0,
                              .most_attempts = how.most_attempts,
                              .escape = ESCAPE};
    if (cycles)
        return problem_fire(p, &order, shots, count);
    problem_take_rates(p, shots, count);
    return !problem_is_given_up(p);
}

bool linear_has_arrived(const linearisation *l) {
    for (size_t k = 0; k < l->shot_count; k++)
        if (!l->shots[k].arrived)
            return false;
    return true;
}

void linear_rebase(linearisation *l) {
    solution *s = l->solution;
    const int n = s->dimension;
    double least[MAX_MATRIX_DIM] = {0}, most[MAX_MATRIX_DIM] = {0};
    for (const shot *own = l->shots; own < l->shots + s->nodes; own++)
        for (int v = 0; v < n; v++)
            least[v] = fmin(least[v], own->least[v]), most[v] = fmax(most[v], own->most[v]);
    double before[MAX_MATRIX_DIM];
    memcpy(before, s->size, sizeof before);
    problem_sizes(l->problem, least, most, s->size);
    for (int v = 0; v < n && 1 + l->moved_axes + v < l->variants; v++)
        l->moves[1 + l->moved_axes + v] *= before[v] / s->size[v];
    for (int i = 0; i < s->nodes; i++)
        for (int v = 0; v < n; v++)
            s->normals[(i + 1) % s->nodes * n + v] = l->shots[i].slope[v];
    for (int a = 0; s->periods > 0 && a < l->moved_axes; a++) {
        s->sensitivity[a] = 0;
        for (int i = 0; i < s->nodes; i++)
            s->sensitivity[a] =
                fmax(s->sensitivity[a], problem_gap(l->problem, linear_shot(l, 1 + a, 0, i)->end,
                                                    l->shots[i].end, s->size) /
                                            fabs(l->moves[1 + a]));
    }
}

/* An equilibrium's rates are no angles. */
void linear_difference(const linearisation *l, const double *a, const double *b, double step,
                       double *out) {
    const solution *s = l->solution;
    for (int v = 0; v < s->dimension; v++)
        out[v] = a[v] - b[v];
    if (s->periods > 0)
        model_wrap(l->problem->model, out);
    for (int v = 0; v < s->dimension; v++)
        out[v] /= step * s->size[v];
}

/* The span's change follows from that of the one before, as linear.h has it. */
static void add_spans(const linearisation *l, int i, double *block) {
    const solution *s = l->solution;
    const int n = s->dimension, columns = l->columns;
    const double unit = solution_span(s) / s->nodes;
    double *own = block + (ptrdiff_t)n * columns;
    for (int c = 0; c < columns; c++)
        own[c] = c < n ? unit * s->normals[i * n + c] / s->size[c] : c == n;
    for (int v = 0; v < n; v++)
        for (int c = 0; c <= n; c++)
            block[v * columns + c] +=
                linear_shot(l, 0, 0, i)->slope[v] / s->size[v] * unit * own[c];
}

static void fill_block(linearisation *l, int i) {
    static const double at_rest[MAX_MATRIX_DIM];
    const solution *s = l->solution;
    const shot *own = linear_shot(l, 0, 0, i);
    const int n = s->dimension, columns = l->columns;
    const double push = s->free <= UNFOLDING || i + 1 < s->nodes ? 0 : s->periods > 0 ? 1 : s->rate;
    double *block = l->system.blocks + (ptrdiff_t)i * l->width * columns;
    double jacobian[MAX_ENTRIES], further[FIRST_NODE + 1][MAX_MATRIX_DIM] = {0};
    matrix_in_units(n, own->jacobian, s->size, jacobian);
    for (int a = 0; a < l->moved_axes; a++)
        linear_difference(l, linear_shot(l, 1 + a, 0, i)->end, own->end, l->moves[1 + a],
                          further[a]);
    linear_difference(l, own->end, s->periods > 0 ? node_of(s, (i + 1) % s->nodes) : at_rest, 1,
                      further[s->free]);
    for (int v = 0; push != 0 && v < n; v++) {
        further[UNFOLDING][v] = push * s->left[v];
        further[s->free][v] += push * s->left[v] * s->z[UNFOLDING];
    }
    for (int v = 0; v < n; v++)
        for (int c = 0; c < columns; c++)
            block[v * columns + c] = c < n          ? jacobian[v * n + c]
                                     : c < l->width ? 0
                                                    : further[c - l->width][v];
    if (l->width > n)
        add_spans(l, i, block);
}

static void expand_node(linearisation *l, int i, double unit) {
    const solution *s = l->solution;
    const int n = s->dimension, columns = l->columns;
    const double *own = l->system.responses + (ptrdiff_t)i * l->width * columns;
    const double *next = l->system.responses + (ptrdiff_t)((i + 1) % s->nodes) * l->width * columns;
    double *rows = l->general + (node_of(s, i) - s->z) * columns;
    for (int c = 0; c < columns; c++) {
        for (int v = 0; v < n; v++)
            rows[v * columns + c] = own[v * columns + c] * s->size[v];
        rows[n * columns + c] = l->width > n ? next[n * columns + c] * unit : 0;
    }
}

void linear_condense(linearisation *l) {
    const solution *s = l->solution;
    const int columns = l->columns;
    const double unit = solution_span(s) / s->nodes;
    for (int i = 0; i < s->nodes; i++)
        fill_block(l, i);
    cyclic_condense(&l->system);
    if (s->periods == 0)
        memcpy(l->system.closing, l->system.blocks, (size_t)(l->width * columns) * sizeof(double));
    for (int k = 0; k < FIRST_NODE; k++)
        for (int c = 0; c < columns; c++)
            l->general[k * columns + c] = k < s->free && c == l->width + k;
    for (int i = 0; i < s->nodes; i++)
        expand_node(l, i, unit);
}

/* Returns its size. */
static int pose_core(const linearisation *l, const condition_row *conditions, double share,
                     double *matrix, double *right) {
    const int d = l->width, columns = l->columns, size = columns - 1;
    for (int r = 0; r < size; r++) {
        double row[MOST_COLUMNS] = {0};
        if (r < d)
            memcpy(row, l->system.closing + (ptrdiff_t)r * columns, (size_t)columns * sizeof *row);
        for (size_t k = 0; r >= d && k < l->solution->length; k++)
            for (int c = 0; c < columns; c++)
                row[c] +=
                    conditions[r - d].gradient[k] * l->general[k * (size_t)columns + (size_t)c];
        memcpy(matrix + (ptrdiff_t)r * size, row, (size_t)size * sizeof *row);
        right[r] = -share * row[size] - (r < d ? 0 : conditions[r - d].value);
    }
    return size;
}

static void expand(const linearisation *l, const double *core, double *change) {
    for (size_t k = 0; k < l->solution->length; k++)
        change[k] = dense_dot(l->columns, l->general + k * (size_t)l->columns, core);
}

bool linear_solve(const linearisation *l, const condition_row *conditions, double share,
                  double *change) {
    double matrix[MOST_COLUMNS * MOST_COLUMNS], core[MOST_COLUMNS];
    const int size = pose_core(l, conditions, share, matrix, core);
    if (!dense_solve(size, matrix, core))
        return false;
    core[size] = share;
    expand(l, core, change);
    return true;
}

bool linear_null_vector(const linearisation *l, const condition_row *conditions, double *change) {
    double matrix[MOST_COLUMNS * MOST_COLUMNS], core[MOST_COLUMNS];
    const int size = pose_core(l, conditions, 0, matrix, core);
    if (!dense_null_vector(size, matrix, core))
        return false;
    core[size] = 0;
    expand(l, core, change);
    return true;
}
