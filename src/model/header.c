#include "model/header.h"

#include <stdlib.h>

#include "expr/derive.h"
#include "expr/emit.h"
#include "expr/functions.h"
#include "model/delay_code.h"
#include "model/measures.h"
#include "model/noise.h"

/* Instructions in the rates: those of x'' = f - x^3, and the most that leave a core idle. */
enum { CUBIC_RATES = 2, LONGEST_SHORT_RATES = 12 };

/* The outputs of the model's functions, as instructions. */
typedef struct {
    int count; /* of rates */
    expression rates[MAX_DIM], tangents[MAX_DIM], damping[MAX_DIM];
    expression gauge[1 + MAX_DIM]; /* the trace, then the stiffness of each row */
    expression section;
    int switches, events;
    expression guards[MAX_SWITCHES], guard_slopes[MAX_SWITCHES], pace;
    expression surfaces[MAX_SWITCHES * (SURFACE_NORMAL + MAX_DIM)];
    expression resets[MAX_EVENTS * MAX_DIM], reset_changes[MAX_EVENTS * MAX_DIM];
    expression contacts[MAX_EVENTS * (CONTACT_VECTORS + 3 * MAX_DIM)];
    noise_code noise;
    delay_code delays;
} program;

static expression without_velocities(ode_system *s, expression e) {
    for (int v = 1; v < s->dimension; v += 2)
        e = graph_replace(&s->graph, e, graph_leaf(&s->graph, OP_STATE, v), ZERO);
    return e;
}

static void lower_rate(const emit_request *request, lowering *l, int i, program *p) {
    ode_system *s = request->system;
    graph *g = &s->graph;
    const int row = s->second_order ? 2 * i + 1 : i;
    p->rates[i] =
        lower(l, request->splitting ? without_velocities(s, s->rates[row]) : s->rates[row]);
    p->damping[i] = request->splitting ? lower(l, graph_negate(g, s->jacobian[row][row])) : ZERO;
    p->tangents[i] = graph_leaf(g, OP_SUM, i);
    for (int k = s->dimension; k < s->dimension + s->lagged_count; k++) {
        g->literal = false;
        const expression slope = derive(g, s->rates[row], graph_leaf(g, OP_STATE, k));
        g->literal = true;
        p->tangents[i] = graph_fma(g, lower(l, slope), graph_leaf(g, OP_CHANGE, k), p->tangents[i]);
    }
    for (int k = s->dimension - 1; k >= 0; k--)
        if (!request->splitting || k % 2 == 0)
            p->tangents[i] = graph_fma(g, lower(l, s->jacobian[row][k]),
                                       graph_leaf(g, OP_CHANGE, k), p->tangents[i]);
}

/* The sum of |J_ik J_ki| over k is a squared rate whatever the units of the variables. */
static expression row_stiffness(ode_system *s, lowering *l, int i) {
    graph *g = &s->graph;
    expression sum = ZERO;
    for (int k = 0; k < s->dimension; k++) {
        if (s->jacobian[i][k] == ZERO || s->jacobian[k][i] == ZERO)
            continue;
        const expression loop =
            graph_multiply(g, lower(l, s->jacobian[i][k]), lower(l, s->jacobian[k][i]));
        sum = graph_add(g, sum, graph_call(g, FUNCTION_ABS, loop));
    }
    return sum;
}

/* When the state changes by dy, and the time by the entry after those. */
static expression change_of(ode_system *s, expression e) {
    graph *g = &s->graph;
    expression sum = ZERO;
    for (int k = 0; k <= s->dimension; k++) {
        const expression leaf =
            k < s->dimension ? graph_leaf(g, OP_STATE, k) : graph_leaf(g, OP_TIME, 0);
        sum = graph_add(g, sum, graph_multiply(g, derive(g, e, leaf), graph_leaf(g, OP_CHANGE, k)));
    }
    return sum;
}

static void lower_switches(ode_system *s, const switch_list *list, lowering *l, program *p) {
    const int n = s->dimension, contact_rows = CONTACT_VECTORS + 3 * n;
    p->switches = list->count, p->events = s->event_count;
    p->pace = p->switches > 0 || system_is_measured(s) ? lower(l, list->pace) : ZERO;
    for (int k = 0; k < p->switches; k++) {
        p->guards[k] = lower(l, list->at[k].guard);
        p->guard_slopes[k] = lower(l, list->at[k].guard_slope);
        for (int i = 0; i < SURFACE_NORMAL + n; i++)
            p->surfaces[k * (SURFACE_NORMAL + n) + i] = lower(l, list->at[k].surface[i]);
    }
    for (int k = 0; k < p->events; k++) {
        for (int i = 0; i < n; i++) {
            p->resets[k * n + i] = lower(l, s->events[k].after[i]);
            p->reset_changes[k * n + i] = lower(l, change_of(s, s->events[k].after[i]));
        }
        for (int i = 0; i < contact_rows; i++)
            p->contacts[k * contact_rows + i] = lower(l, list->contacts[k][i]);
    }
}

typedef struct {
    ode_system *system;
    int first;
} draw_places;

static expression as_input(void *user, expression leaf) {
    const draw_places *places = user;
    ode_system *s = places->system;
    for (int k = 0; k < s->noise_count; k++)
        if (leaf == s->noises[k])
            return graph_leaf(&s->graph, OP_FORCE, places->first + k);
    return leaf;
}

/* A map has no step to gauge, and finds its normals after its forces. */
static void lower_map(const emit_request *request, lowering *l, program *p) {
    ode_system *s = request->system;
    if (request->measures)
        measure_code_lower(s, l, request->measures);
    draw_places places = {s, l->force_count};
    for (int i = 0; s->noise_count > 0 && i < p->count; i++) {
        p->rates[i] = graph_substitute(&s->graph, p->rates[i], as_input, &places);
        p->tangents[i] = graph_substitute(&s->graph, p->tangents[i], as_input, &places);
    }
}

static void lower_all(const emit_request *request, lowering *l, program *p) {
    ode_system *s = request->system;
    p->count = s->second_order ? s->dimension / 2 : s->dimension;
    for (int i = 0; i < p->count; i++)
        lower_rate(request, l, i, p);
    if (s->iterated) {
        lower_map(request, l, p);
        return;
    }
    p->gauge[0] = lower(l, s->trace);
    for (int i = 0; i < s->dimension; i++)
        p->gauge[1 + i] = row_stiffness(s, l, i);
    delay_code_lower(s, l, &p->delays);
    noise_lower(s, l, &p->noise);
    p->gauge[1] = graph_add(&s->graph, p->gauge[1], p->noise.stiffness);
    p->section = lower(l, request->section);
    lower_switches(s, &request->switches, l, p);
    if (request->measures)
        measure_code_lower(s, l, request->measures);
}

#define STATE_ARGUMENTS "const real *c, const real *force, const real *y"
#define CHANGE_ARGUMENTS STATE_ARGUMENTS ", const real *dy, real *out)"

static void write_waves(const lowering *l, FILE *out) {
    fputs("FN void model_waves(real phase, real *wave) {\n    real both[2];\n", out);
    for (int i = 0; i < l->wave_count; i++)
        if (l->waves[i].shape == WAVE_OF_PHASE)
            fprintf(out, "    wave[%d] = phase;\n", i);
        else
            fprintf(out,
                    "    portable_sincos(phase * splat(%a), both, both + 1);\n    wave[%d] = "
                    "both[%d];\n",
                    l->waves[i].harmonic, i, l->waves[i].shape == WAVE_OF_COSINE);
    fputs("}\n", out);
}

static void write_switches(graph *g, const program *p, int n, FILE *out) {
    const struct {
        const char *signature;
        const expression *roots;
        int count;
    } all[] = {
        {"void model_guards(" STATE_ARGUMENTS ", real *out)", p->guards, p->switches},
        {"void model_guard_slopes(" CHANGE_ARGUMENTS, p->guard_slopes, p->switches},
        {"void model_surfaces(" STATE_ARGUMENTS ", real *out)", p->surfaces,
         p->switches * (SURFACE_NORMAL + n)},
        {"void model_pace(" STATE_ARGUMENTS ", real *out)", &p->pace, 1},
        {"void model_resets(" STATE_ARGUMENTS ", real *out)", p->resets, p->events * n},
        {"void model_reset_changes(" CHANGE_ARGUMENTS, p->reset_changes, p->events * n},
        {"void model_contacts(" STATE_ARGUMENTS ", real *out)", p->contacts,
         p->events * (CONTACT_VECTORS + 3 * n)},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        emit_function(g, all[i].signature, all[i].roots, all[i].count, out);
}

static void write_functions(graph *g, const lowering *l, const program *p, int dimension,
                            emitted_model *model, FILE *out) {
    model->force_instructions =
        emit_function(g, "void model_force(const real *c, const real *wave, real *out)", l->forces,
                      l->force_count, out);
    model->rate_instructions = emit_function(g, "void model_rates(" STATE_ARGUMENTS ", real *out)",
                                             p->rates, p->count, out);
    model->tangent_instructions =
        emit_function(g, "void model_add_tangent(" CHANGE_ARGUMENTS, p->tangents, p->count, out);
    emit_function(g, "void model_damping(const real *c, real *out)", p->damping, p->count, out);
    emit_body(g, "void model_gauge(" STATE_ARGUMENTS ", real *stiffness, real *trace)", p->gauge,
              1 + dimension, out);
    fputs("    *trace = root0;\n    *stiffness = root1;\n", out);
    for (int i = 2; i <= dimension; i++)
        fprintf(out, "    *stiffness = larger(*stiffness, root%d);\n", i);
    fputs("}\n", out);
    write_switches(g, p, dimension, out);
    emit_body(g, "real model_section(" STATE_ARGUMENTS ")", &p->section, 1, out);
    fputs("    return root0;\n}\n", out);
}

static void write_traits(const emit_request *request, const lowering *l, const program *p, int cost,
                         FILE *out) {
    const ode_system *s = request->system;
    const int velocity = system_lone_velocity(s);
    /* Under RK4, DAMPED only keeps a larger model from the GPU's tuning for the cubic. */
    bool damped = !request->splitting && cost > CUBIC_RATES;
    for (int i = 0; i < p->count; i++)
        damped = damped || p->damping[i] != ZERO;
    fprintf(out,
            "enum { DIM = %d, COEFFICIENTS = %d, WAVES = %d, FORCES = %d, NOISY_VARIABLE = %d };\n"
            "enum { SECOND_ORDER = %d, DAMPED = %d, FLOW = %d, READS_TIME = %d };\n"
            "enum { HAS_ANGLES = %d, SECTION_WRAPS = %d, CHECKS_EVERY_STEP = 1, CAN_SETTLE = !FLOW "
            "};\n",
            s->dimension, l->coefficient_count, l->wave_count, l->force_count,
            velocity < 0 ? 0 : velocity, s->second_order, damped, request->flow,
            (request->flow || s->iterated) && l->uses_time, request->has_angles,
            request->section_wraps);
    fprintf(out, "enum { TANGENTS = %d, THIN = %d };\n", request->tangents, request->thin);
    if (request->thin && request->tangents > 1)
        fputs("#define ROLLED_COLUMNS\n", out);
    if (cost > LONGEST_SHORT_RATES || s->noise_count > 0)
        fputs("#define LONG_STEPS\n", out);
}

static bool write_model(const emit_request *request, lowering *l, program *p, emitted_model *out,
                        failure *why) {
    ode_system *s = request->system;
    size_t length = 0;
    if (!lower_begin(l))
        return NO_MEMORY(why);
    lower_all(request, l, p);
    lower_end(l);
    if (s->graph.full && s->graph.count < MAX_NODES && !s->graph.tangled)
        return REFUSE(why,
                      "the equations and their derivatives are over the limit of %d different "
                      "expressions in the constants, or of %d in the time",
                      MAX_COEFFICIENTS, MAX_FORCES);
    int stops = 0;
    out->leaps = p->noise.multiplicative;
    for (int k = 0; k < p->switches; k++) {
        stops |= k < p->events && s->events[k].stops ? 1 << k : 0;
        out->leaps = out->leaps || request->switches.at[k].surface[SURFACE_SLIDES] != ZERO ||
                     (k < p->events && !s->events[k].stops);
    }
    out->conservative = p->gauge[0] == ZERO && !out->leaps, out->switches = p->switches;
    out->overfull = request->switches.overfull;
    for (int i = s->second_order; i < s->dimension; i += 1 + s->second_order)
        for (int k = 0; k < s->dimension; k++)
            out->jacobian_entries += s->jacobian[i][k] != ZERO;
    FILE *text = open_memstream(&out->header, &length);
    if (!text)
        return NO_MEMORY(why);
    fprintf(text, "enum { SWITCHES = %d, FIRST_SIDE = %d, COUPLED_SWITCHES = %d };\n", p->switches,
            l->coefficient_count, request->switches.coupled);
    fprintf(text, "enum { EVENTS = %d, STOPS = %d, PACED = %d };\n", p->events, stops,
            p->switches > 0 || p->pace != ZERO);
    fprintf(text, "enum { NESTED_SWITCHES = %d, COUNTS_TURNS = %d };\n", request->switches.nested,
            request->switches.rounds_state);
    write_waves(l, text);
    write_functions(&s->graph, l, p, s->dimension, out, text);
    noise_write(s, &p->noise, text);
    delay_code_write(s, &p->delays, text);
    if (request->measures)
        out->measure_instructions = measure_code_write(s, request->measures, text);
    write_traits(request, l, p, out->rate_instructions, text);
    return (fclose(text) == 0 || NO_MEMORY(why)) && system_check_size(s, why);
}

bool emit_model(const emit_request *request, lowering *l, emitted_model *out, failure *why) {
    program *p = allocated(calloc(1, sizeof *p), why);
    *out = (emitted_model){0};
    const bool ok = p && write_model(request, l, p, out, why);
    free(p);
    return ok;
}
