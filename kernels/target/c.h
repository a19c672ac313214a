/* What the targets share that a C compiler builds for a CPU. */
#ifndef DUFFING_KERNELS_TARGET_C_H
#define DUFFING_KERNELS_TARGET_C_H

#define FN static inline __attribute__((always_inline, unused))
#define CALLED_FN static __attribute__((noinline, unused, const)) /* of its arguments alone */

/* At run time the text is compiled once for each PART, side by side. A LONG_FN is one that a call
 * does not slow. A RARE_FN takes a small share of the time, and so is compiled in a hurry. */
#define LOOP_PART 0
#define LONG_PART 1
#define RARE_PART 2
#define DEFINED_HERE __attribute__((noinline, visibility("hidden")))
#define DEFINED_ELSEWHERE extern inline __attribute__((gnu_inline, optimize("O0"))) DEFINED_HERE
#if !defined(PART)
#define LONG_FN static __attribute__((noinline, unused))
#define RARE_FN LONG_FN
#elif PART == LONG_PART
#define LONG_FN DEFINED_HERE
#define RARE_FN DEFINED_ELSEWHERE
#elif PART == RARE_PART
#define LONG_FN DEFINED_ELSEWHERE
#define RARE_FN DEFINED_HERE
#else
#define LONG_FN DEFINED_ELSEWHERE
#define RARE_FN DEFINED_ELSEWHERE
#endif

/* A loop that is left to the compiler; one that it must unroll, of at most that many rounds; an
 * outer loop over a matrix; and what stands before a loop that must stay one. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here */
#define EACH(i, count) for (int i = 0; i < (count); i++)
#define EACH_UNROLLED(i, count, most) PRAGMA(GCC unroll most) EACH (i, count)
#if defined(LARGE_MATRICES) /* which have outgrown the registers */
#define EACH_LINE(i, count) EACH_UNROLLED (i, count, 1)
#else
#define EACH_LINE EACH
#endif
#define ROLLED

/* A core needs several independent vectors under way to hide the latency of an FMA. */
enum { MAX_INTERLEAVED = 4 };

/* A group is one `real`. Its lanes reach any_in_step and sync_group all together, where a target
 * may answer any_in_group for each lane by itself. */
#define any_in_group any_lane
#define any_in_step(j, where) any_lane(where)
#define sync_group() ((void)0)

#endif
