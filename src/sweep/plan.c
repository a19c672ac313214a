#include "sweep/plan.h"

#include <math.h>

#include "base/portable.h"
#include "sweep/config.h"

enum { HISTORY = 16 };

/* What is kept of each orbit unless the user says otherwise. */
static const struct {
    double points;
    int poincare, trajectory;
} default_detail[] = {{8192, 200, 2}, {65536, 64, 1}, {MAX_POINTS, 0, 0}};

static bool lay_out_axes(plan *p, failure *why) {
    const settings *s = p->settings;
    for (int position = 1; position <= PARAMETER_COUNT; position++)
        for (int id = 0; id < PARAMETER_COUNT; id++)
            if (s->position[id] == position && s->parameters[id].kind != VALUE_SINGLE)
                p->axes[p->rank++] = (axis){options[id].name, id, s->parameters[id].count, 0};
    if (s->ensemble)
        p->axes[p->rank++] = (axis){"member", AXIS_MEMBER, (size_t)s->ensemble, 0};
    if (s->chained)
        p->axes[p->rank++] = (axis){"direction", AXIS_DIRECTION, 2, 0};
    double points = 1;
    for (int a = 0; a < p->rank; a++)
        points *= (double)p->axes[a].count;
    if (points > MAX_POINTS)
        return REFUSE(why, "the axes multiply to %.3g points, over the limit of %.0f", points,
                      MAX_POINTS);
    p->points = 1;
    for (int a = p->rank - 1; a >= 0; a--) {
        p->axes[a].stride = p->points;
        p->points *= p->axes[a].count;
    }
    return true;
}

static bool check_chain(const plan *p, failure *why) {
    const int id = p->settings->chained - 1;
    const char *name = options[id].name;
    const value *v = &p->settings->parameters[id];
    if (id == PARAMETER_X0 || id == PARAMETER_V0)
        return REFUSE(why,
                      "--continue %s: each link starts where the last ended, so a start "
                      "cannot be continued; name a parameter of the equation",
                      name);
    if (v->kind == VALUE_SINGLE)
        return REFUSE(why, "--continue %s: %s is not swept; give it a range, as in --%s 0.8:2:61",
                      name, name, name);
    return value_rises(v) ||
           REFUSE(why, "--continue %s: the list must rise, to be swept up and down", name);
}

static int kept(int asked, int usual, const settings *s) {
    if (asked == AUTOMATIC)
        return usual < s->periods ? usual : s->periods;
    return asked < s->transient + s->periods ? asked : s->transient + s->periods;
}

static bool never(const value *v) {
    return v->from == 0 && v->to == 0;
}

bool plan_make(plan *p, const settings *s, failure *why) {
    *p = (plan){.settings = s};
    if (s->parameters[PARAMETER_OMEGA].count == 0)
        return REFUSE(why, "--omega is required, as in --omega 1.88 or --omega 0.1:3.0:4096");
    if (s->spread > 0 && !s->ensemble)
        return REFUSE(why, "--spread scatters the starts of an ensemble; add --ensemble N");
    if (!lay_out_axes(p, why) || (s->chained && !check_chain(p, why)))
        return false;
    size_t tier = 0;
    while ((double)p->points > default_detail[tier].points)
        tier++;
    p->recipe = (recipe){.forcing = s->forcing,
                         .method = s->method,
                         .precision = s->precision,
                         .transient = s->transient,
                         .periods = s->periods,
                         .lyapunov = s->lyapunov,
                         .history = s->periods < HISTORY ? s->periods : HISTORY,
                         .poincare = kept(s->poincare, default_detail[tier].poincare, s),
                         .trajectory = kept(s->trajectory, default_detail[tier].trajectory, s),
                         .samples = recipe_samples(s->steps),
                         .seed = s->seed};
    p->thinned = tier > 0 && (s->poincare == AUTOMATIC || s->trajectory == AUTOMATIC);
    p->basins = (plan_axis(p, PARAMETER_X0) || plan_axis(p, PARAMETER_V0)) &&
                !never(&s->parameters[PARAMETER_DELTA]) && s->parameters[PARAMETER_NOISE].from == 0;
    return true;
}

char *plan_config(const plan *p) {
    settings resolved = *p->settings;
    resolved.poincare = p->recipe.poincare;
    resolved.trajectory = p->recipe.trajectory;
    return config_text(&resolved);
}

bool plan_yields(const plan *p, dataset_id id) {
    return id < SOLVED_DATASETS ? dataset_width(&p->recipe, id) > 0 : p->basins;
}

dataset axis_scale(const axis *a) {
    if (a->id == AXIS_MEMBER)
        return (dataset){a->name, "member of the ensemble", .type = TYPE_INT32};
    if (a->id == AXIS_DIRECTION)
        return (dataset){a->name, "direction of the continuation", TYPE_INT8,
                         .flags = direction_names};
    return (dataset){a->name, options[a->id].help, .type = TYPE_DOUBLE};
}

const axis *plan_axis(const plan *p, int id) {
    for (int a = 0; a < p->rank; a++)
        if (p->axes[a].id == id)
            return &p->axes[a];
    return NULL;
}

double plan_axis_value(const plan *p, const axis *a, size_t i) {
    return a->id < PARAMETER_COUNT ? value_at(&p->settings->parameters[a->id], i) : (double)i;
}

void plan_point(const plan *p, size_t index, point *out) {
    for (int id = 0; id < PARAMETER_COUNT; id++)
        out->value[id] = p->settings->parameters[id].from;
    out->member = 0;
    out->steps = p->settings->steps;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++) {
        if (a->id < PARAMETER_COUNT)
            out->value[a->id] = plan_axis_value(p, a, axis_index(a, index));
        if (a->id == AXIS_MEMBER)
            out->member = (uint32_t)axis_index(a, index);
    }
}

void plan_scatter(const plan *p, const uint32_t words[4], point *member) {
    double normals[2];
    same_normals(words, normals);
    member->value[PARAMETER_X0] += p->settings->spread * normals[0];
    member->value[PARAMETER_V0] += p->settings->spread * normals[1];
}

/* A set of axes is a mask of their ids. `ordinal` counts row-major through the axes of a set, and
 * the result is their part of the flat index. */
static size_t spread_over(const plan *p, unsigned set, size_t ordinal) {
    size_t index = 0;
    for (int a = p->rank - 1; a >= 0; a--)
        if (set >> p->axes[a].id & 1) {
            index += ordinal % p->axes[a].count * p->axes[a].stride;
            ordinal /= p->axes[a].count;
        }
    return index;
}

static size_t ordinal_in(const plan *p, unsigned set, size_t index) {
    size_t ordinal = 0;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        if (set >> a->id & 1)
            ordinal = ordinal * a->count + axis_index(a, index);
    return ordinal;
}

static const axis *chained_axis(const plan *p) {
    return plan_axis(p, p->settings->chained - 1);
}

static unsigned chain_set(const axis *chained) {
    return ~(1U << chained->id | 1U << AXIS_DIRECTION);
}

size_t plan_links(const plan *p) {
    const axis *a = chained_axis(p);
    return a ? 2 * a->count : 1;
}

/* The direction is the last axis, so its stride is 1. */
size_t plan_chain_index(const plan *p, size_t chain, size_t link) {
    const axis *a = chained_axis(p);
    if (!a)
        return chain;
    const size_t first = spread_over(p, chain_set(a), chain);
    if (link < a->count)
        return first + link * a->stride + DIRECTION_UP;
    return first + (2 * a->count - 1 - link) * a->stride + DIRECTION_DOWN;
}

void plan_locate(const plan *p, size_t index, size_t *chain, size_t *link) {
    const axis *a = chained_axis(p);
    *chain = a ? ordinal_in(p, chain_set(a), index) : index;
    *link = a ? axis_index(a, index) : 0;
    if (a && index % 2 == DIRECTION_DOWN)
        *link = 2 * a->count - 1 - *link;
}

static const unsigned START_SET = 1U << PARAMETER_X0 | 1U << PARAMETER_V0;

size_t plan_starts(const plan *p) {
    return ordinal_in(p, START_SET, p->points - 1) + 1;
}

size_t plan_slice_index(const plan *p, size_t slice, size_t start) {
    return spread_over(p, ~START_SET, slice) + spread_over(p, START_SET, start);
}

size_t plan_slice_of(const plan *p, size_t index) {
    return ordinal_in(p, ~START_SET, index);
}
