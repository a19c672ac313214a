/* Random equations: their values, their derivatives, and the instructions that they become. */
#include <stdlib.h>

#include "base/portable.h"
#include "base/text.h"
#include "check.h"
#include "expr/lower.h"
#include "model/system.h"

enum { EQUATIONS = 1500, DEPTH = 4 };
enum { X, Y, T, OMEGA, A, B, NAME_COUNT };

static const char *const leaf_names[NAME_COUNT] = {"x", "y", "t", "omega", "a", "b"};

/* Writes a random expression, and works it out with the C library as it goes. */
typedef struct {
    uint32_t seed, draws;
    const double *values;
    phrase text;
    bool wild; /* some part is so large, or undefined, that comparing means nothing */
} author;

static uint32_t draw(author *a, uint32_t below) {
    uint32_t words[4];
    same_philox(7, a->seed, a->draws++, words);
    return words[0] % below;
}

static double sign(double x) {
    return (x > 0) - (x < 0);
}

static double write_any(author *a, int depth);

static double write_leaf(author *a) {
    const uint32_t kind = draw(a, NAME_COUNT + 6), k = draw(a, 5);
    if (kind < NAME_COUNT + 3) {
        phrase_add(&a->text, "%s", leaf_names[kind % NAME_COUNT]);
        return a->values[kind % NAME_COUNT];
    }
    if (kind == NAME_COUNT + 3) {
        phrase_add(&a->text, "%s(%u*omega*t - a)", k % 2 ? "sin" : "cos", k);
        return (k % 2 ? sin : cos)(k * a->values[OMEGA] * a->values[T] - a->values[A]);
    }
    phrase_add(&a->text, "%g", 0.5 * (k + 1));
    return 0.5 * (k + 1);
}

static double write_call(author *a, int depth) {
    static const struct {
        const char *name;
        double (*evaluate)(double);
    } calls[] = {{"sin", sin},   {"cos", cos},   {"tan", tan},   {"asin", asin}, {"acos", acos},
                 {"atan", atan}, {"sinh", sinh}, {"cosh", cosh}, {"tanh", tanh}, {"exp", exp},
                 {"log", log},   {"sqrt", sqrt}, {"abs", fabs},  {"sign", sign}};
    const uint32_t k = draw(a, COUNT_OF(calls));
    phrase_add(&a->text, "%s(", calls[k].name);
    const double x = write_any(a, depth - 1);
    phrase_add(&a->text, ")");
    /* At the end of its domain a function has no derivative. */
    a->wild = a->wild || isnan(calls[k].evaluate(x - 0.01) + calls[k].evaluate(x + 0.01));
    return calls[k].evaluate(x);
}

static double write_pair(author *a, int depth) {
    static const char *const forms[][2] = {{"(", "+"},    {"(", "-"},    {"(", "*"},   {"(", "/"},
                                           {"pow(", ","}, {"min(", ","}, {"max(", ","}};
    const uint32_t k = draw(a, 2) ? draw(a, 3) : draw(a, COUNT_OF(forms));
    phrase_add(&a->text, "%s", forms[k][0]);
    const double x = write_any(a, depth - 1);
    phrase_add(&a->text, "%s", forms[k][1]);
    const double y = write_any(a, depth - 1);
    phrase_add(&a->text, ")");
    a->wild = a->wild || (*forms[k][0] == 'p' && x < 0.01);
    return (double[]){x + y, x - y, x * y, x / y, pow(x, y), fmin(x, y), fmax(x, y)}[k];
}

static double write_negated_power(author *a, int depth) {
    const int exponent = (int)draw(a, 9) - 3;
    phrase_add(&a->text, "(-");
    const double x = write_any(a, depth - 1);
    phrase_add(&a->text, "^%d)", exponent);
    return -pow(x, exponent);
}

static double write_any(author *a, int depth) {
    const uint32_t kind = depth > 0 ? 1 + draw(a, 7) : 0;
    double x = 0;
    if (kind == 0)
        x = write_leaf(a);
    else
        x = (kind == 1 ? write_negated_power : kind < 4 ? write_call : write_pair)(a, depth);
    a->wild = a->wild || !(fabs(x) < 100);
    return x;
}

static double rate_of(uint32_t seed, const double *values, author *a) {
    *a = (author){.seed = seed, .values = values};
    phrase_add(&a->text, "x' = ");
    const double rate = write_any(a, DEPTH);
    phrase_add(&a->text, "; y' = omega*t + a + b");
    return rate;
}

static double difference(uint32_t seed, const double *values, int variable, double h) {
    double moved[NAME_COUNT];
    author a;
    memcpy(moved, values, sizeof moved);
    moved[variable] = values[variable] + h;
    const double above = rate_of(seed, moved, &a);
    moved[variable] = values[variable] - h;
    return (above - rate_of(seed, moved, &a)) / (2 * h);
}

static double nodes[MAX_NODES];

static double evaluate(const graph *g, expression e) {
    expression *order = graph_schedule(g, &e, 1);
    graph_evaluate(g, order, nodes);
    free(order);
    return nodes[e];
}

static void set_leaves(ode_system *s, const double *values) {
    for (int i = X; i <= Y; i++)
        nodes[graph_leaf(&s->graph, OP_STATE, i)] = values[i];
    nodes[graph_leaf(&s->graph, OP_TIME, 0)] = values[T];
    for (int i = OMEGA; i <= B; i++)
        nodes[graph_leaf(&s->graph, OP_PARAMETER, system_find_constant(s, leaf_names[i]))] =
            values[i];
}

/* As the kernels would work it out. */
static double evaluate_lowered(ode_system *s, expression e, const double *values, bool swept) {
    graph *g = &s->graph;
    double fixed[MAX_CONSTANTS];
    for (int i = OMEGA; i <= B; i++)
        fixed[system_find_constant(s, leaf_names[i])] = swept ? NAN : values[i];
    lowering l = {.graph = g,
                  .fixed = fixed,
                  .omega = graph_leaf(g, OP_PARAMETER, system_find_constant(s, "omega")),
                  .uses_time = true};
    assert_true(lower_begin(&l));
    const expression code = lower(&l, e);
    lower_end(&l);
    for (int i = 0; i < l.coefficient_count; i++)
        nodes[graph_leaf(g, OP_COEFFICIENT, i)] = evaluate(g, l.coefficients[i]);
    for (int i = 0; i < l.wave_count; i++) {
        const double angle = values[OMEGA] * values[T];
        const wave w = l.waves[i];
        nodes[graph_leaf(g, OP_WAVE, i)] =
            w.shape == WAVE_OF_PHASE ? angle / FULL_TURN
                                     : (w.shape == WAVE_OF_SINE ? sin : cos)(w.harmonic * angle);
    }
    for (int i = 0; i < l.force_count; i++)
        nodes[graph_leaf(g, OP_FORCE, i)] = evaluate(g, l.forces[i]);
    return evaluate(g, code);
}

static void expect(double found, double expected, double share, const ode_system *s) {
    if (!(fabs(found - expected) <= share * (1 + fabs(expected))))
        fail_msg("%s: %.17g should be %.17g", s->text, found, expected);
}

/* Returns how many of the equations were tame enough to be checked. */
static int check_each(void (*check)(ode_system *s, uint32_t seed, const double *values),
                      const double *values) {
    int checked = 0;
    for (uint32_t seed = 0; seed < EQUATIONS; seed++) {
        author a;
        failure why;
        const double rate = rate_of(seed, values, &a);
        if (a.wild)
            continue;
        ode_system *s = system_create(a.text.text, NULL, NULL, &why);
        if (!s) {
            fail_msg("%s", why.message);
            continue;
        }
        set_leaves(s, values);
        expect(evaluate(&s->graph, s->rates[X]), rate, 1e-11, s);
        check(s, seed, values);
        system_destroy(s);
        checked++;
    }
    return checked;
}

/* Richardson's extrapolation leaves an error of the fourth order. */
static void check_derivatives(ode_system *s, uint32_t seed, const double *values) {
    for (int k = X; k <= Y; k++) {
        const double slope =
            (4 * difference(seed, values, k, 1e-6) - difference(seed, values, k, 2e-6)) / 3;
        expect(evaluate(&s->graph, s->jacobian[X][k]), slope, 1e-6, s);
    }
}

static void check_lowering(ode_system *s, uint32_t seed, const double *values) {
    const expression roots[] = {s->rates[X], s->jacobian[X][X], s->jacobian[X][Y]};
    (void)seed;
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const double meant = evaluate(&s->graph, roots[i]);
        if (!isfinite(meant))
            continue;
        const double swept = evaluate_lowered(s, roots[i], values, true);
        expect(swept, meant, 1e-10, s);
        expect(evaluate_lowered(s, roots[i], values, false), swept, 0, s);
    }
}

static const double generic[] = {0.613, -0.377, 0.829, 1.31, 0.457, -1.73};

TEST(derivatives_match_finite_differences) {
    assert_in_range(check_each(check_derivatives, generic), EQUATIONS / 3, EQUATIONS);
}

TEST(the_instructions_have_the_value_of_the_mathematics_whatever_drops_out) {
    const double special[] = {0.613, -0.377, 0.829, 1, 0, -1};
    assert_in_range(check_each(check_lowering, generic), EQUATIONS / 3, EQUATIONS);
    assert_in_range(check_each(check_lowering, special), EQUATIONS / 3, EQUATIONS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_match_finite_differences),
        cmocka_unit_test(the_instructions_have_the_value_of_the_mathematics_whatever_drops_out),
    };
    return cmocka_run_group_tests_name("equation", tests, NULL, NULL);
}
