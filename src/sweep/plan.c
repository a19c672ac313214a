#include "sweep/plan.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/portable.h"
#include "options/config.h"
#include "sweep/oscillator.h"
#include "sweep/segments.h"
#include "sweep/typed.h"

enum { HISTORY = 16 };

/* What is kept of each orbit unless the user says otherwise. */
static const struct {
    double points;
    int poincare, trajectory;
} default_detail[] = {{8192, 200, 2}, {65536, 64, 1}, {MAX_POINTS, 0, 0}};

static equation_kind kind_of(const plan *p) {
    if (!p->model.typed)
        return FOR_BUILT_IN;
    return p->model.flow ? FOR_FLOW : FOR_FORCED;
}

static bool choose_model(plan *p, failure *why) {
    const settings *s = p->settings;
    if (s->equation)
        return typed_bind(p, why);
    p->model = oscillator_model(s);
    if (s->parameter_count > PARAMETER_COUNT)
        return REFUSE(why,
                      "--set %s: the built-in equation has no such name; it takes omega, delta, "
                      "alpha, beta, gamma, phase, x0 and v0",
                      s->names[PARAMETER_COUNT]);
    return s->parameters[PARAMETER_OMEGA].count > 0 ||
           REFUSE(why, "--omega is required, as in --omega 1.88 or --omega 0.1:3.0:4096");
}

static bool check_options(const plan *p, failure *why) {
    static const char *const reasons[] = {
        [FOR_BUILT_IN] = "the built-in equation, which is counted in forcing periods",
        [FOR_FORCED] = "a typed equation with t and omega, which is counted in forcing periods",
        [FOR_FLOW] = "an equation without a forcing period, which takes --time and --dt"};
    const settings *s = p->settings;
    for (size_t i = PARAMETER_COUNT; i < option_count; i++)
        if (settings_given(s, options[i].name) && !(options[i].applies & kind_of(p)))
            return REFUSE(why, "--%s does not apply to %s", options[i].name,
                          options[i].applies == FOR_BUILT_IN
                              ? "a typed equation, which spells its force out"
                              : reasons[kind_of(p)]);
    if (s->spread > 0 && !s->ensemble)
        return REFUSE(why, "--spread scatters the starts of an ensemble; add --ensemble N");
    if (p->model.flow)
        return s->time > 0 ||
               REFUSE(why, "--time is required: an equation without both t and omega has no "
                           "forcing period to count in");
    if (s->parameters[PARAMETER_OMEGA].from <= 0) {
        (void)REFUSE(why, "omega must be positive (greater than 0), but is %g",
                     s->parameters[PARAMETER_OMEGA].from);
        const int line = s->config_lines[PARAMETER_OMEGA];
        return line ? FAIL_AT(why, "%s:%d: ", s->config_path, line) : FAIL_AT(why, "--omega: ");
    }
    return s->transient == floor(s->transient) ||
           REFUSE(why, "--transient %g: transient must be a whole number of forcing periods",
                  s->transient);
}

static bool add_axis(plan *p, const char *name, int id, size_t count, failure *why) {
    int variable = p->model.dimension - 1;
    while (variable >= 0 && p->model.start_of[variable] != id)
        variable--;
    if (p->rank == MAX_AXES)
        return REFUSE(why, "the sweep is over the limit of %d axes", MAX_AXES);
    if (id < MAX_PARAMETERS && (dataset_name_is_taken(name) || strcmp(name, "member") == 0 ||
                                strcmp(name, "direction") == 0))
        return REFUSE(why,
                      "%s cannot be swept under that name, which a dataset of the result file "
                      "has; call it something else",
                      name);
    p->start_axes |= variable >= 0 ? 1U << p->rank : 0;
    p->axes[p->rank++] = (axis){.name = name, .id = id, .variable = variable, .count = count};
    return true;
}

static bool is_chained(const settings *s) {
    return s->chained && strcasecmp(s->chained, "none") != 0;
}

static bool lay_out_axes(plan *p, failure *why) {
    const settings *s = p->settings;
    for (int position = 1; position <= s->parameter_count; position++)
        for (int id = 0; id < s->parameter_count; id++)
            if (s->position[id] == position && s->parameters[id].kind != VALUE_SINGLE &&
                !add_axis(p, s->names[id], id, s->parameters[id].count, why))
                return false;
    if ((s->ensemble && !add_axis(p, "member", AXIS_MEMBER, (size_t)s->ensemble, why)) ||
        (is_chained(s) && !add_axis(p, "direction", AXIS_DIRECTION, 2, why)))
        return false;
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

static bool choose_chain(plan *p, failure *why) {
    const char *name = p->settings->chained;
    const int id = settings_find_parameter(p->settings, name);
    p->chained = plan_axis(p, id);
    if (id == NO_PARAMETER)
        return REFUSE(
            why, "--continue %.60s: the equation has no such parameter; name one that is swept",
            name);
    if (!p->chained)
        return REFUSE(why, "--continue %s: %s is not swept; give it a range, as in %s%s%s0.8:2:61",
                      name, name, id < PARAMETER_COUNT ? "--" : "--set ", name,
                      id < PARAMETER_COUNT ? " " : "=");
    if (axis_is_start(p->chained))
        return REFUSE(why,
                      "--continue %s: each link starts where the last ended, so a start "
                      "cannot be continued; name a parameter of the equation",
                      name);
    return value_rises(&p->settings->parameters[id]) ||
           REFUSE(why, "--continue %s: the list must rise, to be swept up and down", name);
}

static int kept(int asked, int usual, const recipe *r) {
    if (asked == AUTOMATIC)
        return usual < r->periods ? usual : r->periods;
    return asked < recipe_length(r) ? asked : recipe_length(r);
}

static bool write_recipe(plan *p, failure *why) {
    const settings *s = p->settings;
    recipe *r = &p->recipe;
    *r = (recipe){.model = &p->model,
                  .forcing = s->forcing,
                  .method = s->method,
                  .precision = s->precision,
                  .transient = (int)s->transient,
                  .periods = s->periods,
                  .steps = s->steps,
                  .lyapunov = s->lyapunov,
                  .seed = s->seed};
    if (p->model.flow) {
        r->time = s->time;
        r->early_time = settings_given(s, "transient") ? s->transient : s->time / 10;
        if (!segments_cut(r, s->dt, why))
            return false;
    }
    size_t tier = 0;
    while ((double)p->points > default_detail[tier].points)
        tier++;
    r->history = r->periods < HISTORY ? r->periods : HISTORY;
    r->poincare = kept(s->poincare, default_detail[tier].poincare, r);
    if (p->model.flow) /* which may cross its section any number of times */
        r->poincare = s->poincare == AUTOMATIC ? default_detail[tier].poincare : s->poincare;
    r->trajectory = kept(s->trajectory, default_detail[tier].trajectory, r);
    r->samples = recipe_samples(r->steps);
    p->thinned = tier > 0 && (s->poincare == AUTOMATIC || s->trajectory == AUTOMATIC);
    return true;
}

bool plan_make(plan *p, const settings *s, failure *why) {
    *p = (plan){.settings = s};
    if (!choose_model(p, why) || !check_options(p, why) || !lay_out_axes(p, why) ||
        (is_chained(s) && !choose_chain(p, why)) || !write_recipe(p, why) ||
        (p->model.typed && !typed_prepare(p, why))) {
        plan_free(p);
        return false;
    }
    p->basins = p->start_axes && !p->model.conservative && !p->model.drifts &&
                s->parameters[PARAMETER_NOISE].from == 0;
    return true;
}

void plan_free(plan *p) {
    typed_free(p->model.typed);
    p->model.typed = NULL;
}

char *plan_config(const plan *p) {
    settings resolved = *p->settings;
    resolved.poincare = p->recipe.poincare;
    resolved.trajectory = p->recipe.trajectory;
    resolved.transient = p->model.flow ? p->recipe.early_time : resolved.transient;
    return config_text(&resolved, kind_of(p));
}

bool plan_yields(const plan *p, dataset_id id) {
    return id < SOLVED_DATASETS ? dataset_width(&p->recipe, id) > 0 : p->basins;
}

dataset axis_scale(const plan *p, const axis *a) {
    if (a->id == AXIS_MEMBER)
        return (dataset){a->name, "member of the ensemble", .type = TYPE_INT32};
    if (a->id == AXIS_DIRECTION)
        return (dataset){a->name, "direction of the continuation", TYPE_INT8,
                         .flags = direction_names};
    if (!p->model.typed || a->id == PARAMETER_NOISE)
        return (dataset){a->name, options[a->id].help, .type = TYPE_DOUBLE};
    return (dataset){a->name, axis_is_start(a) ? "value at the start" : "constant of the equation",
                     .type = TYPE_DOUBLE};
}

const axis *plan_axis(const plan *p, int id) {
    for (int a = 0; a < p->rank; a++)
        if (p->axes[a].id == id)
            return &p->axes[a];
    return NULL;
}

double plan_axis_value(const plan *p, const axis *a, size_t i) {
    return axis_is_parameter(a) ? value_at(&p->settings->parameters[a->id], i) : (double)i;
}

void plan_point(const plan *p, size_t index, point *out) {
    const value *given = p->settings->parameters;
    for (int id = 0; id < PARAMETER_COUNT; id++)
        out->value[id] = given[id].from;
    for (int i = 0; i < p->model.dimension; i++)
        out->start[i] = p->model.start_of[i] == NO_PARAMETER ? 0 : given[p->model.start_of[i]].from;
    out->index = index;
    out->member = 0;
    out->steps = p->recipe.steps;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++) {
        const double x = plan_axis_value(p, a, axis_index(a, index));
        if (axis_is_start(a))
            out->start[a->variable] = x;
        else if (a->id < PARAMETER_COUNT)
            out->value[a->id] = x;
        else if (a->id == AXIS_MEMBER)
            out->member = (uint32_t)x;
    }
}

void plan_scatter(const plan *p, int block, const uint32_t words[4], point *member) {
    double normals[2];
    same_normals(words, normals);
    for (int i = 2 * block; i < 2 * block + 2 && i < p->model.dimension; i++)
        member->start[i] += p->settings->spread * normals[i % 2];
}
