#include "plan/plan.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/portable.h"
#include "plan/binding.h"
#include "plan/config.h"
#include "plan/delaying.h"
#include "plan/design_axes.h"
#include "plan/length.h"
#include "plan/measuring.h"
#include "plan/table.h"
#include "solve/delaying.h"

enum { HISTORY = 16, CHEAP_RATES = 64 /* instructions */ };

const char *const direction_names[] = {"up", "down", NULL};

/* What is kept of each orbit unless the user says otherwise. */
static const struct {
    double points;
    int poincare, trajectory;
} default_detail[] = {{8192, 200, 2}, {65536, 64, 1}, {MAX_POINTS, 0, 0}};

/* Among the bits of an option's `applies`. */
static unsigned kind_of(const plan *p) {
    return p->model.built_in ? FOR_BUILT_IN : 1U << p->model.kind->id;
}

static bool check_options(const plan *p, failure *why) {
    const settings *s = p->settings;
    const char *kind = p->model.built_in
                           ? "the built-in equation, which is counted in forcing periods"
                           : p->model.kind->description;
    for (size_t i = PARAMETER_COUNT; i < option_count; i++)
        if (s->given >> i & 1 && !(options[i].applies & kind_of(p)))
            return REFUSE(why, "--%s does not apply to %s", options[i].name,
                          options[i].applies == FOR_BUILT_IN
                              ? "a typed equation, which spells its force out"
                              : kind);
    if (s->target_error > 0 && !s->lyapunov)
        return REFUSE(why, "--target-error is for the exponent's error bar, and --lyapunov none "
                           "has none; leave one out");
    if (s->exponents > 1 && !(s->lyapunov & WITH_JACOBIAN))
        return REFUSE(why, "--exponents %d needs the Jacobians, which this --lyapunov leaves out",
                      s->exponents);
    if (s->max_period > 0 && !s->follow)
        return REFUSE(why, "--max-period applies only to duffing follow");
    return s->spread == 0 || s->ensemble ||
           REFUSE(why, "--spread scatters the starts of an ensemble; add --ensemble N");
}

int plan_started_by(const plan *p, int id) {
    int variable = p->model.dimension - 1;
    while (variable >= 0 && p->start_of[variable] != id)
        variable--;
    return variable;
}

static bool add_axis(plan *p, const char *name, int id, size_t count, failure *why) {
    const int variable = plan_started_by(p, id);
    if (p->rank == MAX_AXES)
        return REFUSE(why, "the sweep is over the limit of %d axes", MAX_AXES);
    p->start_axes |= variable >= 0 ? 1U << p->rank : 0;
    p->axes[p->rank++] = (axis){.name = name, .id = id, .variable = variable, .count = count};
    return true;
}

static bool is_chained(const settings *s) {
    return s->chained && strcasecmp(s->chained, "none") != 0;
}

/* In the order in which they were set. */
static bool add_swept_axes(plan *p, failure *why) {
    const settings *s = p->settings;
    for (int before = 0; before <= s->parameter_count; before++) {
        if (s->points && s->points_position == before &&
            !add_axis(p, design_axis_name(p), AXIS_ROW, s->points->rows, why))
            return false;
        for (int id = 0; id < s->parameter_count; id++)
            if (s->position[id] == before + 1 && value_makes_axis(&s->parameters[id]) &&
                !add_axis(p, s->names[id], id, s->parameters[id].count, why))
                return false;
    }
    return true;
}

static bool lay_out_axes(plan *p, failure *why) {
    const settings *s = p->settings;
    if (!add_swept_axes(p, why) ||
        (s->ensemble && !add_axis(p, "member", AXIS_MEMBER, (size_t)s->ensemble, why)) ||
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
    design_lay_out(p);
    return true;
}

static bool choose_chain(plan *p, failure *why) {
    const char *name = p->settings->chained;
    const int id = settings_find_parameter(p->settings, name);
    if (!design_choose_chain(p, why))
        return false;
    if (p->chained)
        return true;
    p->chained = plan_axis(p, id);
    if (id == NO_PARAMETER)
        return REFUSE(
            why, "--continue %.60s: the equation has no such parameter; name one that is swept",
            name);
    if (!p->chained)
        return REFUSE(why, "--continue %s: %s is not swept; give it a range, as in %s%s%s0.8:2:61",
                      name, name, id < PARAMETER_COUNT ? "--" : "--set ", name,
                      id < PARAMETER_COUNT ? " " : "=");
    const bool only_in_starts = axis_is_parameter(p->chained) && id != PARAMETER_NOISE &&
                                !system_laws_use(p->model.system, p->chained->name);
    if (axis_is_start(p->chained) || only_in_starts)
        return REFUSE(why,
                      "--continue %s: each link starts where the last ended, so a start "
                      "cannot be continued; name a parameter of the equation",
                      name);
    return value_rises(&p->settings->parameters[id]) ||
           REFUSE(why, "--continue %s: the list must rise, to be swept up and down", name);
}

static int kept(int asked, int usual, const run_spec *r) {
    if (asked == AUTOMATIC)
        return usual < r->periods ? usual : r->periods;
    return asked < spec_length(r) ? asked : spec_length(r);
}

/* The option that keeps the steps fixed, or NULL. */
static const char *fixing_option(const plan *p) {
    const settings *s = p->settings;
    return s->steps != AUTOMATIC                   ? "--steps"
           : s->dt > 0                             ? "--dt"
           : s->precision == PRECISION_SINGLE      ? "--precision single"
           : s->parameters[PARAMETER_NOISE].to > 0 ? "--noise"
           : p->model.system->noise_count > 0      ? "white noise"
                                                   : NULL;
}

/* The built-in equation is tuned for RK4, and leaves it only when asked to. */
static bool choose_method(const plan *p, run_spec *r, failure *why) {
    const settings *s = p->settings;
    const char *fixing = fixing_option(p);
    const bool delayed = p->model.kind->delayed;
    if (p->model.kind->iterated)
        return r->method = &methods[METHOD_ITERATION], true;
    r->automatic = s->method == METHOD_AUTO && !fixing && !delayed &&
                   (!p->model.built_in || settings_given(s, "method") || s->tolerance > 0 ||
                    measures_have_switches(p->model.system));
    r->method = &methods[delayed                    ? METHOD_RK4_DELAY
                         : s->method == METHOD_AUTO ? METHOD_RK4
                                                    : s->method - 1];
    if (r->automatic || r->method->adaptive || (delayed && !fixing))
        r->tolerance = s->tolerance > 0 ? s->tolerance : USUAL_TOLERANCE;
    if (s->tolerance > 0 && r->tolerance == 0)
        return REFUSE(why, "--tol does not apply to %s%s, whose steps are fixed; leave one out",
                      fixing ? fixing : "--method ", fixing ? "" : r->method->name);
    return !fixing || !r->method->adaptive ||
           REFUSE(why,
                  "%s does not apply to --method %s, which chooses its steps by --tol; use "
                  "--method rk4",
                  fixing, r->method->name);
}

/* Branches are shot by one method, whatever the sweep behind their figure takes. */
static void choose_shots(run_spec *r) {
    r->lyapunov = WITH_JACOBIAN;
    if (!r->model->kind->iterated)
        r->method = &methods[METHOD_DOP853], r->automatic = false, r->tolerance = USUAL_TOLERANCE;
}

static bool write_spec(plan *p, failure *why) {
    const settings *s = p->settings;
    run_spec *r = &p->spec;
    *r = (run_spec){.model = &p->model,
                    .precision = s->precision,
                    .lyapunov = s->lyapunov,
                    .seed = s->seed,
                    .target = s->target_error};
    if (!choose_method(p, r, why) || !length_choose(r, s, why))
        return false;
    if (s->follow)
        choose_shots(r);
    size_t tier = 0;
    while ((double)p->points > default_detail[tier].points)
        tier++;
    r->history = r->periods < HISTORY ? r->periods : HISTORY;
    r->poincare = kept(s->poincare, default_detail[tier].poincare, r);
    if (p->model.kind->segmented) /* which may cross its section any number of times */
        r->poincare = s->poincare == AUTOMATIC ? default_detail[tier].poincare : s->poincare;
    r->trajectory =
        kept(s->trajectory, p->model.kind->iterated ? 0 : default_detail[tier].trajectory, r);
    r->samples = spec_samples(r->steps, p->model.kind->delayed && p->model.kind->segmented
                                            ? FEWEST_DELAYED_STEPS
                                            : MAX_SAMPLES);
    p->thinned = tier > 0 && (s->poincare == AUTOMATIC || s->trajectory == AUTOMATIC);
    return true;
}

static bool claim_name(plan *p, const axis *a, failure *why) {
    return (columns_cede_name(&p->columns, a->name) && strcmp(a->name, "member") != 0 &&
            strcmp(a->name, "direction") != 0) ||
           REFUSE(why,
                  "%s cannot be swept under that name, which a dataset of the result file has; "
                  "call it something else",
                  a->name);
}

bool plan_list_columns(plan *p, failure *why) {
    columns_make(&p->columns, &p->spec, p->basins);
    for (const axis *a = p->axes; a < p->axes + p->rank && axis_is_swept(a); a++)
        if (!claim_name(p, a, why))
            return false;
    for (int i = 0; i < p->along_rows_count; i++)
        if (!claim_name(p, &p->along_rows[i], why))
            return design_locate_name(p->settings, p->along_rows[i].id, why);
    return true;
}

/* It cannot locate a switch. On a flow it is no cheaper at the same error. And what it saves, by
 * its table of the force and by steps in lockstep, counts for little beside rates that are dear. */
static bool suits_rk4(const model *m) {
    return m->code.switches == 0 && !m->kind->segmented && m->code.rate_instructions <= CHEAP_RATES;
}

static void fit_to_model(plan *p) {
    const settings *s = p->settings;
    const bool attractors =
        !p->model.code.conservative && model_goes_on(&p->model) && !plan_is_noisy(p);
    if (p->spec.automatic && !suits_rk4(&p->model))
        p->spec.method = p->spec.method->fallback;
    p->spec.settles = s->settle && attractors && s->precision == PRECISION_DOUBLE && !p->model.thin;
    p->spec.chained = is_chained(s);
    p->basins = p->start_axes && attractors;
    plan_measuring(p);
}

bool plan_make(plan *p, const settings *s, failure *why) {
    *p = (plan){.settings = s};
    bool ok = design_bind(p, why);
    s = p->settings;
    ok = ok && binding_make(p, why) && check_options(p, why) && plan_check_delays(p, why) &&
         lay_out_axes(p, why) && (!is_chained(s) || choose_chain(p, why)) && write_spec(p, why) &&
         binding_prepare(p, why);
    if (ok)
        fit_to_model(p);
    ok = ok && plan_size_ring(p, why) && plan_list_columns(p, why) &&
         plan_check_measure_names(p, why) && (!s->follow || table_plan(p, why));
    if (!ok)
        plan_free(p);
    return ok;
}

void plan_free(plan *p) {
    model_free(&p->model);
    design_unbind(p);
}

char *plan_config(const plan *p) {
    settings resolved = *p->settings;
    if (!resolved.follow) {
        resolved.poincare = p->spec.poincare;
        resolved.trajectory = p->spec.trajectory;
        resolved.method = p->spec.automatic || p->spec.method->driver
                              ? METHOD_AUTO
                              : 1 + (int)(p->spec.method - methods);
    }
    if (p->spec.highest_frequency > 0)
        resolved.power_limit = p->spec.highest_frequency,
        resolved.given |= (uint64_t)1 << (option_find("power-limit") - options);
    resolved.transient = p->spec.early_time;
    if (p->model.kind->iterated)
        resolved.periods = p->spec.periods;
    else if (resolved.file_time > 0) {
        resolved.time = p->spec.time;
        resolved.given |= (uint64_t)1 << (option_find("time") - options);
    }
    return config_text(&resolved, p->model.system, kind_of(p));
}

const char *const *axis_flags(const axis *a) {
    return a->id == AXIS_DIRECTION ? direction_names : NULL;
}

column axis_scale(const plan *p, const axis *a) {
    column c = {
        .long_name = {axis_is_start(a) ? "value at the start" : "constant of the equation"}};
    if (a->id == AXIS_MEMBER)
        c = (column){.long_name = {"member of the ensemble"}, .type = TYPE_INT32};
    else if (a->id == AXIS_POINT || a->id == AXIS_ROW)
        c = (column){.long_name = {"row of the table"}, .type = TYPE_INT32};
    else if (a->id == AXIS_DIRECTION)
        c = (column){.long_name = {"direction of the continuation"}, .type = TYPE_INT8};
    else if (p->model.built_in || a->id == PARAMETER_NOISE)
        c.long_name[0] = options[a->id].help;
    c.flags = axis_flags(a);
    snprintf(c.name, sizeof c.name, "%s", a->name);
    return c;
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
    double values[AXIS_DIRECTION + 1];
    values[AXIS_MEMBER] = values[AXIS_ROW] = values[PARAMETER_NOISE] = 0;
    for (int id = 0; id < p->settings->parameter_count; id++)
        values[id] = p->settings->parameters[id].from;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        values[a->id] = plan_axis_value(p, a, axis_index(a, index));
    for (int i = 0; i < p->along_rows_count; i++)
        values[p->along_rows[i].id] =
            plan_axis_value(p, &p->along_rows[i], (size_t)values[AXIS_ROW]);
    double *constants = POINT_CONSTANTS(&p->model, out);
    for (int k = 0; k < p->model.system->constant_count; k++)
        constants[k] = p->constant_of[k] == NO_PARAMETER ? 0 : values[p->constant_of[k]];
    for (int i = 0; i < p->model.dimension; i++)
        out->start[i] = p->start_of[i] == NO_PARAMETER ? 0 : values[p->start_of[i]];
    model_derive(&p->model, out);
    out->noise = values[PARAMETER_NOISE], out->member = (uint32_t)values[AXIS_MEMBER];
    out->index = index, out->steps = p->spec.steps;
    out->method = (int)(p->spec.method - methods), out->duration = out->scale = 0;
    if (p->model.past_samples > 0)
        *POINT_PAST(&p->model, out) = NAN;
}

/* Moves a member's start by the first blocks of its random stream. */
static void scatter(const plan *p, point *member) {
    uint32_t words[4];
    double normals[2] = {0};
    for (int i = 0; p->settings->spread > 0 && i < p->model.dimension; i++) {
        if (i % 2 == 0) {
            const uint64_t stream = i / 2 < START_BLOCKS ? 0 : LAST_STREAM;
            same_philox(p->spec.seed, member->member, (stream << STREAM_SHIFT) + (uint64_t)i / 2,
                        words);
            same_normals(words, normals);
        }
        member->start[i] += p->settings->spread * normals[i % 2];
    }
}

void plan_point_after(const plan *p, size_t index, const double *end, point *out) {
    plan_point(p, index, out);
    if (end && !isnan(*end))
        point_go_on_from(out, &p->model, end);
    else
        scatter(p, out);
}
