/* The number types of the kernels. A `real` holds one `scalar` for each of LANES points, and a
 * `word` the bits of each. The includer names a header of this folder in TARGET, or else
 * gets plain C, and sets SINGLE for floats.
 *
 * Every operation here is exactly rounded by IEEE 754 on every target, and the build forbids the
 * compilers to fuse or reorder any other. That is all it takes to get the same bits everywhere.
 * Constants go through splat(), so that floats are never promoted. */
#ifndef DUFFING_KERNELS_TARGET_TARGET_H
#define DUFFING_KERNELS_TARGET_TARGET_H

#define PRAGMA(text) _Pragma(#text)

#if defined(SINGLE)
typedef float scalar;
typedef unsigned scalar_bits;
enum { FRACTION_BITS = 23, BIAS = 127 };
#define BY_PRECISION(in_double, in_single) (in_single)
#else
typedef double scalar;
typedef unsigned long scalar_bits;
enum { FRACTION_BITS = 52, BIAS = 1023 };
#define BY_PRECISION(in_double, in_single) (in_double)
#endif

/* A scalar in a group's block, or in another buffer of the device. */
#if defined(__OPENCL_C_VERSION__)
typedef __global scalar stored;
#else
typedef scalar stored;
#endif

#define SIGN_SHIFT (8 * sizeof(scalar) - 1)
#define SIGN_BIT ((scalar_bits)1 << SIGN_SHIFT)
#define FRACTION_MASK (((scalar_bits)1 << FRACTION_BITS) - 1)
#define ALL_WHOLE BY_PRECISION(0x1p52, 0x1p23) /* from here on there are no fractions */

#if !defined(TARGET)
#define TARGET "kernels/target/scalar.h"
#endif
#include TARGET

/* Only OpenCL has words of its own for these. */
#if !defined(TABLE_OF)
#define TABLE_OF static const
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#endif

FN real magnitude(real a) {
    return real_of(bits_of(a) & ~SIGN_BIT);
}

FN mask both(mask a, mask b) {
    return a & b;
}

FN mask either(mask a, mask b) {
    return a | b;
}

/* Where `a` holds and `b` does not. */
FN mask unless(mask a, mask b) {
    return a & ~b;
}

FN mask all_lanes(void) {
    return splat(1) > splat(0);
}

FN mask no_lanes(void) {
    return splat(0) > splat(1);
}

FN int any_sign(word bits) {
    return any_lane(bits >> SIGN_SHIFT != 0);
}

/* False for NaN alone. */
FN mask is_number(real a) {
    return a <= a; /* NOLINT(misc-redundant-expression) */
}

/* These two keep `a` if either is NaN. */
FN real larger(real a, real b) {
    return choose(b > a, b, a);
}

FN real smaller(real a, real b) {
    return choose(b < a, b, a);
}

FN real infinite(void) {
    return real_of(splat_word(~SIGN_BIT & ~FRACTION_MASK));
}

FN real not_a_number(void) {
    return real_of(splat_word(~SIGN_BIT));
}

FN mask is_finite(real a) {
    return magnitude(a) < infinite();
}

/* For whole numbers below ALL_WHOLE. */
FN real real_from_word(word w) {
    return real_of(w | bits_of(splat(ALL_WHOLE))) - splat(ALL_WHOLE);
}

/* `block` points at the first of a group's rows: see job.h. */
FN real get(const stored *block, int row) {
    return load(block + (long)row * GROUP);
}

FN void put(stored *block, int row, real value) {
    store(block + (long)row * GROUP, value);
}

/* These two take a row for each lane, and touch only the lanes of the mask. */
FN real get_each(const stored *block, mask where, real row) {
    real value = splat(0);
    EACH (lane, LANES)
        if (LANE(where, lane))
            LANE(value, lane) = block[(long)LANE(row, lane) * GROUP + lane];
    return value;
}

FN void put_each(stored *block, mask where, real row, real value) {
    EACH (lane, LANES)
        if (LANE(where, lane))
            block[(long)LANE(row, lane) * GROUP + lane] = LANE(value, lane);
}

FN void put_where(stored *block, mask where, int row, real value) {
    put(block, row, choose(where, value, get(block, row)));
}

FN void get_rows(const stored *block, int row, int count, real *values) {
    EACH (i, count)
        values[i] = get(block, row + i);
}

FN void put_rows(stored *block, int row, int count, const real *values) {
    EACH (i, count)
        put(block, row + i, values[i]);
}

#endif
