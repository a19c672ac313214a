/* The gears in which each built-in model is compiled. mk/build.mk has the same list. */
#ifndef DUFFING_BACKEND_VARIANTS_H
#define DUFFING_BACKEND_VARIANTS_H

enum { METHOD_RK4, METHOD_SPLIT6, METHOD_COUNT };
enum { PRECISION_DOUBLE, PRECISION_SINGLE, PRECISION_COUNT };
enum { VARIANT_COUNT = (int)METHOD_COUNT * (int)PRECISION_COUNT };

/* In the order of variant_of. */
#define EACH_VARIANT(X, prefix)                                                                    \
    X(prefix, rk4_double) X(prefix, rk4_single) X(prefix, split6_double) X(prefix, split6_single)

static inline int variant_of(int method, int precision) {
    return method * PRECISION_COUNT + precision;
}

static inline unsigned scalar_size(int precision) {
    return precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
}

#endif
