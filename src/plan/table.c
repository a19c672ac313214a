#include "plan/table.h"

#include <string.h>

const char *const row_kind_names[] = {"regular", "fold", "doubling", "branching", "torus",
                                      "hopf",    "cusp", "end",      NULL};
const char *const row_reason_names[] = {"none",      "edge",       "closed",    "junction",
                                        "grazing",   "homoclinic", "unbounded", "max_period",
                                        "resonance", "stalled",    "limit",     NULL};

static const column own_columns[TABLE_COLUMNS] = {
    [TABLE_BRANCH] = {"branch",
                      {"number of the branch or the curve, from 0"},
                      .type = TYPE_INT32,
                      .end = INT32_MAX},
    [TABLE_KIND] = {"kind",
                    {"kind of bifurcation"},
                    .type = TYPE_INT8,
                    .flags = row_kind_names,
                    .end = ROW_KINDS},
    [TABLE_STABLE] = {"stable",
                      {"1 if no multiplier or eigenvalue is unstable"},
                      .type = TYPE_INT8,
                      .end = 2},
    [TABLE_REASON] = {"reason",
                      {"why the branch ends here"},
                      .type = TYPE_INT8,
                      .flags = row_reason_names,
                      .end = REASON_COUNT}};

/* The sweep's columns that a table has too, with what they mean there if that differs. */
static const struct {
    column_id id;
    const char *long_name;
} shared_columns[] = {{COLUMN_PERIOD, NULL},
                      {COLUMN_AMPLITUDE, "largest size of the first variable along the orbit"},
                      {COLUMN_STATE, "the equilibrium, or a section point of the cycle"},
                      {COLUMN_POINCARE, "section points of the cycle, which end with the state"},
                      {COLUMN_CHECKSUM, NULL},
                      {COLUMN_STATUS, NULL},
                      {COLUMN_CYCLE_TIME, NULL},
                      {COLUMN_MULTIPLIER_REAL, NULL},
                      {COLUMN_MULTIPLIER_IMAG, NULL}};

static bool check_model(const plan *p, failure *why) {
    if (p->settings->parameters[PARAMETER_NOISE].to > 0 || plan_is_noisy(p))
        return REFUSE(why,
                      "a noisy equation cannot be followed, as none of its orbits repeats; "
                      "leave %s out",
                      p->model.system->noise_count > 0 ? "white()" : "--noise");
    if (p->model.drifts && p->model.kind->iterated)
        return REFUSE(why, "a map that uses its counter cannot be followed; for a periodic force, "
                           "write one map of a whole period");
    return !p->model.drifts ||
           REFUSE(why, "an equation that uses t can be followed only if it is periodic in "
                       "2 pi / omega; call its frequency omega, and leave --time out");
}

static bool choose_followed(plan *p, failure *why) {
    for (const axis *a = p->axes; a < p->axes + p->rank; a++) {
        if (!axis_is_parameter(a) || axis_is_start(a) || a->id == PARAMETER_NOISE)
            continue;
        const value *v = &p->settings->parameters[a->id];
        if (v->count < 2 || !(v->from < v->to))
            return REFUSE(why,
                          "%s has one value, and follow needs an interval; give one number, or "
                          "a range of two points or more",
                          a->name);
        if (p->followed_count == MAX_FOLLOWED)
            return REFUSE(why, "follow takes one axis or two, but %s, %s and %s are swept",
                          p->followed[0].name, p->followed[1].name, a->name);
        p->followed[p->followed_count++] = *a;
    }
    return p->followed_count > 0 ||
           REFUSE(why, "follow needs a constant to follow along; give one a range, as in "
                       "--omega 1:4:64 or --set rho=0:30:32");
}

/* An axis keeps its name, and what else has that gets a trailing _. */
static void cede_name(const plan *p, char *name) {
    for (int a = 0; a < p->followed_count; a++)
        if (p->followed[a].name && strcmp(name, p->followed[a].name) == 0)
            name[strlen(name)] = '_', a = -1;
}

static void list_columns(plan *p) {
    column_list *list = &p->columns;
    for (column_id id = 0; id < list->count; id++) {
        size_t i = 0;
        while (i < COUNT_OF(shared_columns) && shared_columns[i].id != id)
            i++;
        column *c = &list->at[id];
        c->width = c->essential = i < COUNT_OF(shared_columns) || c->role == ROLE_MEASURE;
        if (i < COUNT_OF(shared_columns) && shared_columns[i].long_name)
            c->long_name[0] = shared_columns[i].long_name;
    }
    p->first_own_column = list->count;
    for (table_column own = 0; own < TABLE_COLUMNS; own++) {
        const int a = (int)own - TABLE_AXIS;
        const bool is_axis = a >= 0 && a < p->followed_count;
        column *c = &list->at[list->count++];
        *c = is_axis ? axis_scale(p, &p->followed[a]) : own_columns[own];
        c->width = c->essential = *c->name != '\0';
        if (!is_axis)
            cede_name(p, c->name);
    }
}

bool table_plan(plan *p, failure *why) {
    if (!check_model(p, why) || !choose_followed(p, why))
        return false;
    p->grid.rank = p->rank, p->grid.start_axes = p->start_axes, p->grid.points = p->points;
    memcpy(p->grid.axes, p->axes, sizeof p->axes);
    p->grid.spec = p->spec;
    list_columns(p);
    snprintf(p->point_name, sizeof p->point_name, "point");
    cede_name(p, p->point_name);
    p->axes[0] = (axis){.name = p->point_name, .id = AXIS_POINT, .variable = -1, .stride = 1};
    p->rank = 1, p->start_axes = 0, p->chained = NULL, p->basins = p->thinned = false;
    table_resize(p, 1, 1);
    return true;
}

void table_resize(plan *p, size_t rows, int sections) {
    p->points = p->axes[0].count = rows;
    p->spec.transient = 0, p->spec.periods = p->spec.poincare = sections, p->spec.trajectory = 0;
    columns_resize(&p->columns, EXTENT_POINCARE, (size_t)sections);
}

plan table_grid(const plan *table) {
    plan p = *table;
    p.rank = p.grid.rank, p.start_axes = p.grid.start_axes, p.points = p.grid.points;
    memcpy(p.axes, p.grid.axes, sizeof p.axes);
    p.spec = p.grid.spec;
    return p;
}
