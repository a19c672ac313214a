/* The built-in equation. It is parsed like a typed one, but keeps kernels and forecasts of its own:
 * those are built with the program, and the bits of every release's files depend on them. */
#include <math.h>

#include "base/portable.h"
#include "model/model.h"

#define EQUATION(force) "x'' = gamma*" force "(omega*t + phase) - delta*x' - alpha*x - beta*x^3"

enum { GAMMA, OMEGA, PHASE, DELTA, ALPHA, BETA }; /* as they come in that text */

typedef struct {
    double omega, delta, alpha, beta, gamma, x0, v0, noise;
} named_point;

static named_point named(const point *p) {
    const double *c = p->start + 2;
    return (named_point){c[OMEGA], c[DELTA],    c[ALPHA],    c[BETA],
                         c[GAMMA], p->start[0], p->start[1], p->noise};
}

/* All through the sweep. */
static bool is_simplest(const model *m, const model_options *o) {
    return !m->by_cosine && !o->noisy && !o->locates && o->fixed[GAMMA] == 1 &&
           o->fixed[PHASE] == 0 && o->fixed[DELTA] == 0 && o->fixed[ALPHA] == 0 &&
           o->fixed[BETA] == 1;
}

/* Their coefficients follow the equation's. */
static bool lower_measures(model *m, const model_options *o, measure_code *code) {
    lowering *l = &m->lowered;
    l->graph = &m->system->graph, l->fixed = o->fixed, l->omega = code->omega;
    if (!lower_begin(l))
        return false;
    measure_code_lower(m->system, l, code);
    lower_end(l);
    l->fixed = NULL;
    return (m->coefficient_schedule =
                graph_schedule(l->graph, l->coefficients, (size_t)l->coefficient_count)) != NULL;
}

static bool write_code(model *m, const model_options *o, failure *why) {
    const bool measured = model_is_measured(m);
    measure_code measures = model_measure_code(m, o);
    size_t length = 0;
    m->lowered =
        (lowering){.coefficient_count = COEF_COUNT,
                   .waves = {[WAVE_SIN] = {WAVE_OF_SINE, 1}, [WAVE_COS] = {WAVE_OF_COSINE, 1}},
                   .wave_count = 2};
    m->code = (emitted_model){.force_instructions = 2,
                              .rate_instructions = 4,
                              .tangent_instructions = 3,
                              .jacobian_entries = 2,
                              .conservative = o->fixed[DELTA] == 0};
    FILE *text = !measured || lower_measures(m, o, &measures)
                     ? open_memstream(&m->code.header, &length)
                     : NULL;
    if (!text)
        return NO_MEMORY(why);
    if (measured)
        fprintf(text, "#define ALL_COEFFICIENTS %d\n", m->lowered.coefficient_count);
    fprintf(text,
            "%s#if !defined(STAND_IN)\n#define STAND_IN \"kernels/model/%s.h\"\n#endif\n"
            "#include STAND_IN\n",
            o->splitting ? "#define DAMPING_APART\n" : "",
            measured && is_simplest(m, o) ? m->rules->simplest : m->rules->prebuilt);
    if (measured)
        m->code.measure_instructions = measure_code_write(m->system, &measures, text);
    return (fclose(text) == 0 || NO_MEMORY(why)) && system_check_size(m->system, why);
}

static bool find_coefficients(const model *m, const point *p, double *c) {
    const named_point q = named(p);
    double sine = 0, cosine = 1;
    if (POINT_CONSTANTS(m, p)[PHASE] != 0)
        same_sincos(POINT_CONSTANTS(m, p)[PHASE] / FULL_TURN, &sine, &cosine);
    if (m->lowered.coefficient_count > COEF_COUNT)
        model_coefficients(m, p, COEF_COUNT, c);
    c[COEF_DELTA] = q.delta;
    c[COEF_ALPHA] = q.alpha;
    c[COEF_BETA] = q.beta;
    c[COEF_BY_SIN] = q.gamma * (m->by_cosine ? -sine : cosine);
    c[COEF_BY_COS] = q.gamma * (m->by_cosine ? cosine : sine);
    return c[COEF_DELTA] == 0 && c[COEF_ALPHA] == 0 && c[COEF_BETA] == 1 && c[COEF_BY_SIN] == 1 &&
           c[COEF_BY_COS] == 0;
}

static double scale_of(const point *p) {
    const named_point q = named(p);
    const double start = fmax(fabs(q.x0), fabs(q.v0));
    const double push = fabs(q.gamma) + sqrt(q.noise * q.omega);
    double scale = start > 0 ? start : 1;
    if (push > 0) {
        scale = push / fmax(fabs(q.alpha), q.omega * fmax(q.omega, fabs(q.delta)));
        if (fabs(q.beta) * scale * scale * scale > push)
            scale = same_root(push / fabs(q.beta), 3);
    } else if (q.alpha != 0 && q.beta != 0) {
        scale = fmin(scale, sqrt(fabs(q.alpha / q.beta)));
    }
    return fmin(fmax(scale, 1e-90), 1e90);
}

/* A high estimate of the largest x^2 within `time`. */
static double reach(const point *p, double time) {
    const named_point q = named(p);
    if (q.beta == 0)
        return 0;
    /* Where a force switched on at once would throw an orbit from rest. */
    const double thrown = same_root(4 * fabs(q.gamma / q.beta), 3), xx = q.x0 * q.x0;
    if (q.beta < 0)
        return fmax(xx, thrown * thrown);
    const double heat = 4 * q.noise * (q.delta * time > 1 ? 1 / q.delta : time);
    const double energy = (q.v0 * q.v0 + xx * (q.alpha + q.beta * xx / 2)) / 2 + heat;
    const double turning =
        (sqrt(fmax(q.alpha * q.alpha + 4 * q.beta * energy, 0)) - q.alpha) / q.beta;
    const double well = q.alpha < 0 ? -q.alpha / q.beta : 0;
    return fmax(turning, thrown * thrown + well);
}

static forecast foresee(const model *m, const point *p, double period, int periods) {
    (void)m;
    const named_point q = named(p);
    const double linear = fabs(q.alpha) + q.delta * q.delta;
    const double stiffest = linear + 3 * fabs(q.beta) * reach(p, period * periods);
    return (forecast){
        .period = period,
        .scale = scale_of(p),
        .start_rate = sqrt(fabs(q.alpha)) + fabs(q.delta),
        .stiffest = stiffest,
        /* Over a free swing in a quartic well, the mean of x^6 is 0.28 of its peak. */
        .mean_cube = cube(linear) + 0.3 * (cube(stiffest) - cube(linear)),
        .damping = q.delta,
        .driven = q.gamma != 0,
        .can_escape = q.beta < 0 || q.delta < 0 || (q.beta == 0 && q.alpha < 0)};
}

static void find_traits(const model *m, const point *p, const forecast *o, const orbit_end *end,
                        motion_evidence *e) {
    const double *state = end->state;
    (void)m;
    const named_point q = named(p);
    const bool driven = q.gamma != 0 || q.noise > 0;
    const bool bounded = q.beta != 0 || (q.alpha > 0 && (!driven || q.alpha != q.omega * q.omega));
    const double x = state[0], size = fmax(fabs(x), o->scale);
    const double spring = fabs(q.alpha) + fabs(q.beta) * size * size;
    const bool balanced = fabs(x * (q.alpha + q.beta * x * x)) <= 1e-6 * spring * size &&
                          fabs(state[1]) <= 1e-6 * sqrt(spring) * size;
    e->dissipative = q.delta > 0;
    e->can_be_chaotic = driven && q.beta != 0;
    e->can_be_quasiperiodic = q.delta == 0 && q.noise == 0 && bounded;
    e->can_repeat = q.noise == 0;
    e->at_rest = !driven && (q.delta > 0 || balanced);
}

bool model_oscillator(model *m, bool by_cosine, failure *why) {
    static const model_rules rules = {.prebuilt = "duffing",
                                      .simplest = "cubic",
                                      .knows_rates = true,
                                      .escape_repeats = 1,
                                      .escape_refinement = 1.9,
                                      .write_code = write_code,
                                      .coefficients = find_coefficients,
                                      .foresee = foresee,
                                      .traits = find_traits};
    if (!model_parse(m, by_cosine ? EQUATION("cos") : EQUATION("sin"), NULL, why))
        return false;
    m->system->variables[1] = (state_variable){.name = "v", .is_velocity = true};
    m->rules = &rules, m->built_in = true, m->by_cosine = by_cosine;
    return true;
}
