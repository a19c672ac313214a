#include "plan/design_axes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As a share of a column's range. Between random rows the mean step is a third. */
#define LONGEST_STEP 0.25

/* The copies borrow all that they point to. */
struct bound_design {
    const settings *given;
    settings settings;
    design design;
    axis columns[MAX_PARAMETERS];
};

static const design_column *column_of(const settings *s, int id) {
    for (int i = 0; s->points && i < s->points->count; i++)
        if (s->parameters[id].list == s->points->columns[i].value.list)
            return &s->points->columns[i];
    return NULL;
}

bool design_locate_name(const settings *s, int id, failure *why) {
    const design_column *c = column_of(s, id);
    return c && design_locate(s->points, c, s->points->header_line, why);
}

bool design_locate_least(const settings *s, int id, failure *why) {
    const design_column *c = column_of(s, id);
    return c && design_locate(s->points, c, c->least_line, why);
}

/* The built-in equation's names are options, and so may be in any case. */
static bool find_parameter(settings *s, const char *name, int *id, failure *why) {
    if (!s->equation) {
        const option *o = option_find(name);
        *id = o && o->kind == OPTION_VALUE ? (int)(o - options) : NO_PARAMETER;
        return *id != NO_PARAMETER ||
               REFUSE(why, "the built-in equation has no such name; it takes omega, delta, alpha, "
                           "beta, gamma, phase, x0, v0 and noise");
    }
    *id = settings_find_parameter(s, name);
    if (*id != NO_PARAMETER)
        return true;
    if (s->parameter_count == MAX_PARAMETERS)
        return REFUSE(why, "the names are over the limit of %d", MAX_PARAMETERS - PARAMETER_COUNT);
    *id = s->parameter_count++;
    snprintf(s->names[*id], NAME_SIZE, "%s", name);
    return true;
}

static bool check_unset(const settings *s, int id, failure *why) {
    const design_column *earlier = column_of(s, id);
    if (earlier)
        return REFUSE(why, "%s is repeated: column %d has it already", s->names[id],
                      earlier->place);
    if (!s->position[id] || (s->config_lines[id] && s->points_follow_config))
        return true;
    if (s->config_lines[id])
        return REFUSE(why, "%s is set on line %d of %s as well; leave one out", s->names[id],
                      s->config_lines[id], s->config_path);
    return REFUSE(why, "%s is set by --%s%s as well; leave one out", s->names[id],
                  id < PARAMETER_COUNT ? "" : "set ", s->names[id]);
}

static bool bind_column(settings *s, design_column *c, axis *a, failure *why) {
    int id = NO_PARAMETER;
    if (!find_parameter(s, c->name, &id, why) || !check_unset(s, id, why))
        return design_locate(s->points, c, s->points->header_line, why);
    snprintf(c->name, sizeof c->name, "%s", s->names[id]);
    s->parameters[id] = c->value;
    s->config_lines[id] = 0, s->doubts[MAX_OPTIONS + id] = NULL;
    if (!s->position[id])
        s->position[id] = settings_count_set(s) + 1;
    *a = (axis){.name = c->name, .id = id};
    if (id != PARAMETER_NOISE || c->value.from >= 0)
        return true;
    (void)REFUSE(why, "noise must be at least 0");
    return design_locate_least(s, id, why);
}

bool design_bind(plan *p, failure *why) {
    const settings *s = p->settings;
    if (!s->points)
        return true;
    if (s->follow)
        return REFUSE(why, "--points does not apply to duffing follow, which needs an interval; "
                           "give a constant a range");
    if (!design_has_numbers(s->points))
        return REFUSE(why, "the config has a summary of its points, but not their numbers; duffing "
                           "show FILE --config prints it with them");
    struct bound_design *b = p->bound = allocated(malloc(sizeof *b), why);
    if (!b)
        return false;
    b->given = s, b->settings = *s, b->design = *s->points;
    b->settings.points = &b->design, p->settings = &b->settings;
    for (int i = 0; i < b->design.count; i++)
        if (!bind_column(&b->settings, &b->design.columns[i], &b->columns[i], why))
            return false;
    return true;
}

void design_unbind(plan *p) {
    if (p->bound)
        p->settings = p->bound->given;
    free(p->bound);
    p->bound = NULL, p->along_rows = NULL, p->along_rows_count = 0;
}

static bool is_swept(const settings *s, const char *name) {
    const int id = settings_find_parameter(s, name);
    return id != NO_PARAMETER && s->parameters[id].kind != VALUE_SINGLE;
}

const char *design_axis_name(plan *p) {
    char *name = p->point_name;
    snprintf(name, NAME_SIZE, "row");
    while (is_swept(p->settings, name) && strlen(name) + 1 < NAME_SIZE)
        name[strlen(name)] = '_';
    return name;
}

void design_lay_out(plan *p) {
    const axis *rows = plan_axis(p, AXIS_ROW);
    if (!rows)
        return;
    p->along_rows = p->bound->columns, p->along_rows_count = p->bound->design.count;
    for (axis *a = p->bound->columns; a < p->along_rows + p->along_rows_count; a++)
        a->variable = plan_started_by(p, a->id), a->count = rows->count, a->stride = rows->stride;
}

const axis *design_find(const plan *p, const char *name) {
    const int id = settings_find_parameter(p->settings, name);
    for (int i = 0; i < p->along_rows_count; i++)
        if (p->along_rows[i].id == id)
            return &p->along_rows[i];
    return NULL;
}

static const value *value_of(const plan *p, const axis *a) {
    return &p->settings->parameters[a->id];
}

bool design_varies(const plan *p, const axis *a) {
    return value_of(p, a)->from < value_of(p, a)->to;
}

bool design_choose_chain(plan *p, failure *why) {
    const char *name = p->settings->chained;
    const axis *rows = plan_axis(p, AXIS_ROW), *named = design_find(p, name);
    if (!rows || (!named && strcmp(name, rows->name) != 0))
        return true;
    for (const axis *a = p->along_rows; a < p->along_rows + p->along_rows_count; a++)
        if (axis_is_start(a) && design_varies(p, a)) {
            (void)REFUSE(why,
                         "under --continue %s each row starts where the last ended, so it cannot "
                         "have a start of its own",
                         name);
            return design_locate_name(p->settings, a->id, why);
        }
    p->chained = rows;
    if (!named || value_rises(value_of(p, named)))
        return true;
    (void)REFUSE(why,
                 "it must rise, to be swept up and down; --continue %s takes the rows in their "
                 "order",
                 rows->name);
    return design_locate_name(p->settings, named->id, why);
}

/* It never turns back, or else it moves in short steps. */
static bool is_orderly(const value *v) {
    bool rises = false, falls = false, leaps = false;
    for (size_t i = 1; i < v->count; i++) {
        const double step = v->list[i] - v->list[i - 1];
        rises = rises || step > 0, falls = falls || step < 0;
        leaps = leaps || fabs(step) > LONGEST_STEP * (v->to - v->from);
    }
    return !(rises && falls && leaps);
}

static int count_varying(const plan *p) {
    int count = 0;
    for (int i = 0; i < p->along_rows_count; i++)
        count += design_varies(p, &p->along_rows[i]);
    return count;
}

bool design_is_curve(const plan *p) {
    bool orderly = true;
    for (int i = 0; orderly && i < p->along_rows_count; i++)
        orderly = is_orderly(value_of(p, &p->along_rows[i]));
    return orderly || count_varying(p) == 1;
}

/* A chain's "up" is the order of the rows, so there only a rising column will do. */
const axis *design_stand_in(const plan *p, const axis *a) {
    if (a->id != AXIS_ROW || !design_is_curve(p))
        return a;
    const bool any = count_varying(p) == 1 && p->chained != a;
    for (const axis *c = p->along_rows; c < p->along_rows + p->along_rows_count; c++)
        if (design_varies(p, c) && (any || value_rises(value_of(p, c))))
            return c;
    return a;
}
