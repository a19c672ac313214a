#include "equation/functions.h"

#include "kernels/functions.h"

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
    [FUNCTION_WRAP] = ENTRY(wrap, NULL, true, 5),
    [FUNCTION_GATE] = ENTRY(sign, NULL, true, 2),
};

/* Small whole powers are exact where they can be, as 2^10 is. */
double function_power(double base, double exponent) {
    if (exponent != floor(exponent) || fabs(exponent) > 64)
        return typed_pow(base, exponent);
    double product = 1;
    for (int k = 0; k < (int)fabs(exponent); k++)
        product *= base;
    return exponent < 0 ? 1 / product : product;
}
