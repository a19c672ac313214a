/* How a GPU's loops are unrolled, and its long functions inlined. c.h explains the words. */
#ifndef DUFFING_KERNELS_TARGET_UNROLLING_H
#define DUFFING_KERNELS_TARGET_UNROLLING_H

#define ROLLED PRAGMA(unroll 1)
#define EACH_UNROLLED(i, count, most) PRAGMA(unroll) for (int i = 0; i < (count); i++)
#if defined(LARGE_VECTORS) /* even a step's stages lie in memory, so copies of code gain little */
#define LONG_FN CALLED_FN
#define EACH(i, count) PRAGMA(unroll 4) for (int i = 0; i < (count); i++)
#else
#define LONG_FN FN
#define EACH(i, count) EACH_UNROLLED (i, count, 0)
#endif
#define RARE_FN LONG_FN
#if defined(LARGE_MATRICES) /* which have outgrown the registers */
#define EACH_LINE(i, count)                                                                        \
    ROLLED                                                                                         \
    for (int i = 0; i < (count); i++)
#else
#define EACH_LINE EACH
#endif

#endif
