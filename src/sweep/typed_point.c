/* What the host works out for each point of a typed equation. The orbits are the kernels' work. */
#include <math.h>

#include "backend/backend.h"
#include "sweep/typed.h"

static double *with_constants(const typed_model *t, size_t index) {
    static _Thread_local double values[MAX_NODES];
    for (int k = 0; k < t->system->constant_count; k++) {
        const axis *a = t->constants[k].axis;
        values[t->constants[k].leaf] = a ? value_at(t->constants[k].values, axis_index(a, index))
                                         : t->constants[k].values->from;
    }
    return values;
}

const double *typed_evaluate(const typed_model *t, size_t index, const double *state, double time) {
    double *values = with_constants(t, index);
    values[t->time] = time;
    for (int i = 0; i < t->system->dimension; i++)
        values[t->state[i]] = state[i];
    graph_evaluate(&t->system->graph, t->rate_schedule, values);
    return values;
}

void typed_coefficients(const typed_model *t, const point *p, double *coefficients) {
    double *values = with_constants(t, p->index);
    graph_evaluate(&t->system->graph, t->coefficient_schedule, values);
    for (int k = 0; k < t->lowered.coefficient_count; k++)
        coefficients[k] = values[t->lowered.coefficients[k]];
}

/* As model_gauge has it. fmax passes over NaN, which the run itself will flag. */
static double stiffness(const ode_system *s, const double *values) {
    double most = 0;
    for (int i = 0; i < s->dimension; i++) {
        double sum = 0;
        for (int k = 0; k < s->dimension; k++)
            sum += fabs(values[s->jacobian[i][k]] * values[s->jacobian[k][i]]);
        most = isfinite(sum) ? fmax(most, sum) : most;
    }
    return most;
}

outlook typed_outlook(const recipe *r, const point *p) {
    const ode_system *s = r->model->typed->system;
    const int phases = s->time_place >= 0 ? 3 : 1;
    outlook o = {.period = recipe_period(r, p), .driven = !r->model->flow, .can_escape = true};
    o.scale = sqrt(p->value[PARAMETER_NOISE] * fmin(o.period, 1));
    for (int phase = 0; phase < phases; phase++) {
        const double *values =
            typed_evaluate(r->model->typed, p->index, p->start, o.period * phase / phases);
        for (int i = 0; i < s->dimension; i++)
            o.scale = fmax(o.scale,
                           fmax(fabs(p->start[i]), fabs(values[s->rates[i]]) * fmin(o.period, 1)));
        o.stiffest = fmax(o.stiffest, stiffness(s, values));
        o.damping =
            graph_uses(&s->graph, s->trace, USES_STATE | USES_TIME) ? NAN : -values[s->trace];
    }
    /* A start far out says nothing of the size of what it falls onto. */
    o.scale = o.scale > 0 ? fmin(fmax(o.scale, 1e-90), 1) : 1;
    o.start_rate = sqrt(o.stiffest);
    return o;
}

void typed_traits(const recipe *r, const point *p, const outlook *o, const orbit_end *end,
                  motion_evidence *e) {
    const ode_system *s = r->model->typed->system;
    const bool noisy = p->value[PARAMETER_NOISE] > 0, timed = s->time_place >= 0;
    const int freedom = s->dimension + (timed || noisy);
    e->flow = r->model->flow && !timed && !noisy;
    e->dissipative = isnan(o->damping) ? end->mean_trace < 0 : o->damping > 0;
    e->can_be_chaotic = !s->linear && freedom >= 3;
    e->can_be_quasiperiodic =
        o->damping == 0 && !noisy && freedom >= 3 && !(timed && r->model->flow);
    e->can_have_attracting_torus =
        !noisy && !s->linear && freedom >= 3 && !(timed && r->model->flow);
    e->can_repeat = !noisy;
    e->at_rest = end->standing;
    if (r->model->flow && end->standing)
        e->period = 1;
}

int typed_instructions(const recipe *r, int features) {
    const emitted_model *code = &r->model->typed->code;
    const bool splitting = r->method == METHOD_SPLIT6;
    const int n = r->model->dimension, stages = splitting ? 12 : 4;
    const int combining = n * (splitting ? 17 : 7);
    const int orbit = stages * code->rate_instructions + combining;
    /* The Jacobian's entries are worked out once, and serve every column. */
    const int jacobian =
        stages * (code->tangent_instructions + (n - 1) * code->jacobian_entries) + n * combining;
    return (splitting ? 11 : 2) * code->force_instructions +
           orbit * (features & WITH_TWIN ? 2 : 1) + (features & WITH_JACOBIAN ? jacobian : 0) +
           (features & WITH_NOISE ? NOISE_INSTRUCTIONS : 0);
}
