#include "expr/functions.h"

#include "base/portable.h"
#include "kernels/math/functions.h"

#define ENTRY(name, other_name, total, instructions)                                               \
    { #name, other_name, typed_##name, total, instructions }

const function_entry functions[FUNCTION_COUNT] = {
    [FUNCTION_SIN] = ENTRY(sin, NULL, true, 28),
    [FUNCTION_COS] = ENTRY(cos, NULL, true, 28),
    [FUNCTION_TAN] = ENTRY(tan, NULL, false, 40),
    [FUNCTION_ASIN] = ENTRY(asin, "arcsin", false, 65),
    [FUNCTION_ACOS] = ENTRY(acos, "arccos", false, 65),
    [FUNCTION_ATAN] = ENTRY(atan, "arctan", true, 40),
    [FUNCTION_SINH] = ENTRY(sinh, NULL, false, 50),
    [FUNCTION_COSH] = ENTRY(cosh, NULL, false, 35),
    [FUNCTION_TANH] = ENTRY(tanh, NULL, true, 50),
    [FUNCTION_EXP] = ENTRY(exp, NULL, false, 22),
    [FUNCTION_LOG] = ENTRY(log, "ln", false, 35),
    [FUNCTION_SQRT] = ENTRY(sqrt, NULL, false, 10),
    [FUNCTION_ABS] = ENTRY(abs, NULL, true, 1),
    [FUNCTION_SIGN] = ENTRY(sign, "sgn", true, 2),
    [FUNCTION_LOG10] = ENTRY(log10, NULL, false, 42),
    [FUNCTION_ERF] = ENTRY(erf, NULL, true, 85),
    [FUNCTION_WRAP] = ENTRY(wrap, NULL, true, 5),
    [FUNCTION_GATE] = ENTRY(sign, NULL, true, 2),
    [FUNCTION_NUDGE] = ENTRY(nudge, NULL, true, 2),
    [FUNCTION_ROUND] = ENTRY(round, NULL, true, 2),
};

double function_angle(double y, double x) {
    return typed_angle(y, x);
}

double function_shield(double margin, double a) {
    return typed_shield(margin, a);
}

static double whole_power(double base, double exponent) {
    double product = 1;
    for (int k = 0; k < (int)fabs(exponent); k++)
        product *= base;
    return exponent < 0 ? 1 / product : product;
}

/* Small whole powers are exact where they can be, as 2^10 is. */
double function_power(double base, double exponent) {
    return exponent == floor(exponent) && fabs(exponent) <= 64 ? whole_power(base, exponent)
                                                               : typed_pow(base, exponent);
}

/* A value's is multiplied out far enough that every power of 2 from 2^-1023 to 2^1023 is exact. */
static double raised(double base, double exponent) {
    const bool whole = exponent == floor(exponent);
    if (whole && fabs(exponent) <= 1100)
        return whole_power(base, exponent);
    const double size = same_exp(exponent * (base == 0 ? -INFINITY : same_log(fabs(base))));
    return base >= 0 ? size : !whole ? NAN : fmod(exponent, 2) != 0 ? -size : size;
}

/* x where `lead` is positive, 0 where it is negative, and x / 2 where it is 0. */
static expression gated(graph *g, expression lead, expression x) {
    const expression twice = graph_add(g, ONE, graph_call(g, FUNCTION_GATE, lead));
    return graph_multiply(g, graph_multiply(g, graph_number(g, 0.5), twice), x);
}

/* (a + b +- |a - b|) / 2 would lose the digits of the smaller in size. */
static expression one_of(graph *g, expression lead, expression a, expression b) {
    const expression second = gated(g, graph_negate(g, lead), b);
    return graph_add(g, gated(g, lead, a), second);
}

expression function_least(graph *g, expression a, expression b) {
    return one_of(g, graph_negate(g, graph_subtract(g, a, b)), a, b);
}

expression function_most(graph *g, expression a, expression b) {
    return one_of(g, graph_subtract(g, a, b), a, b);
}

#define OPERATOR(name, sign)                                                                       \
    static double name(double a, double b) {                                                       \
        return a sign b;                                                                           \
    }
OPERATOR(plus, +)
OPERATOR(minus, -)
OPERATOR(times, *)
OPERATOR(over, /)

const function_of_two functions_of_two[] = {
    {"+", graph_add, plus},       {"-", graph_subtract, minus},
    {"*", graph_multiply, times}, {"/", graph_divide, over},
    {"pow", graph_power, raised}, {"min", function_least, fmin},
    {"max", function_most, fmax}, {NULL, NULL, NULL}};
