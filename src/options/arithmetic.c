#include "options/arithmetic.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/portable.h"

enum { MAX_NESTING = 64 };

typedef struct {
    const char *at;
    int depth;
    failure *why;
} parser;

static bool sum(parser *p, double *result);
static bool signed_power(parser *p, double *result);

static bool accept(parser *p, const char *token) {
    while (isspace((unsigned char)*p->at))
        p->at++;
    const size_t length = strlen(token);
    if (strncasecmp(p->at, token, length) != 0)
        return false;
    p->at += length;
    return true;
}

static bool unexpected(parser *p) {
    if (!*p->at)
        return REFUSE(p->why, "a number is missing");
    if (accept(p, "nan"))
        return REFUSE(p->why, "NaN is not a number; give a finite value");
    if (accept(p, "inf"))
        return REFUSE(p->why, "infinity is not a finite number");
    return REFUSE(p->why, "\"%.24s\" is not a number; arithmetic has + - * / ^ ( ), pi and sqrt",
                  p->at);
}

static bool literal(parser *p, double *result) {
    if (!isdigit((unsigned char)*p->at) && *p->at != '.')
        return unexpected(p);
    char *end = NULL;
    *result = strtod(p->at, &end);
    const size_t length = (size_t)(end - p->at);
    if (length == 0 || strspn(p->at, "0123456789.eE+-") < length) /* strtod also takes hex */
        return unexpected(p);
    p->at = end;
    return true;
}

static bool operand(parser *p, double *result) {
    if (accept(p, "pi")) {
        *result = FULL_TURN / 2;
        return true;
    }
    const bool root = accept(p, "sqrt(");
    if (!root && !accept(p, "("))
        return literal(p, result);
    if (!sum(p, result))
        return false;
    if (root)
        *result = sqrt(*result);
    return accept(p, ")") || REFUSE(p->why, "a closing bracket is missing");
}

/* Multiplied out far enough that every power of 2 from 2^-1023 to 2^1023 is exact. */
static double power(double base, double exponent) {
    const bool whole = exponent == floor(exponent);
    if (base < 0 && !whole)
        return NAN;
    if (!whole || fabs(exponent) > 1100) {
        const double size = same_exp(exponent * (base == 0 ? -INFINITY : same_log(fabs(base))));
        return base < 0 && fmod(exponent, 2) != 0 ? -size : size;
    }
    double product = 1;
    for (int i = 0; i < (int)fabs(exponent); i++)
        product *= base;
    return exponent < 0 ? 1 / product : product;
}

static bool signed_power(parser *p, double *result) {
    if (++p->depth > MAX_NESTING)
        return REFUSE(p->why, "the arithmetic is nested more than %d deep", MAX_NESTING);
    const bool negative = accept(p, "-");
    if (negative || accept(p, "+")) {
        if (!signed_power(p, result))
            return false;
        *result = negative ? -*result : *result;
    } else {
        double exponent = 1;
        if (!operand(p, result) ||
            ((accept(p, "^") || accept(p, "**")) && !signed_power(p, &exponent)))
            return false;
        *result = power(*result, exponent);
    }
    p->depth--;
    return isfinite(*result) || REFUSE(p->why, "the value is not a finite number");
}

static bool product(parser *p, double *result) {
    if (!signed_power(p, result))
        return false;
    for (;;) {
        const bool divide = accept(p, "/");
        double factor = 1;
        if (!divide && !accept(p, "*"))
            return true;
        if (!signed_power(p, &factor))
            return false;
        *result = divide ? *result / factor : *result * factor;
    }
}

static bool sum(parser *p, double *result) {
    if (!product(p, result))
        return false;
    for (;;) {
        const bool subtract = accept(p, "-");
        double term = 0;
        if (!subtract && !accept(p, "+"))
            return true;
        if (!product(p, &term))
            return false;
        *result += subtract ? -term : term;
    }
}

bool arithmetic_parse(const char *text, double *result, failure *why) {
    parser p = {text, 0, why};
    if (!sum(&p, result))
        return false;
    if (*p.at)
        return REFUSE(why, "\"%.24s\" cannot follow a number; a product needs * and a list commas",
                      p.at);
    *result += 0.0; /* no negative zero */
    return isfinite(*result) || REFUSE(why, "the value is not a finite number");
}
