/* The kernels as the CPU calls them. A model header comes first, and ENTRY names the set. */
#ifndef DUFFING_KERNELS_LAUNCH_CPU_H
#define DUFFING_KERNELS_LAUNCH_CPU_H

#include "finish.h"
#include "integrate.h"
#include "propagate.h"
#include "start.h"

/* Enough independent chains of FMAs to fill the pipelines, and no more: the rest would spill. */
FN int best_in_flight(int features) {
    const int chains = RATES * (1 + (features & WITH_TWIN) + columns_carried(features));
    if (chains > 4 || LANES == 1 || features & WITH_NOISE || STEPS_ARE_LONG)
        return 1;
    if (chains > 2)
        return 2;
    return chains == 2 && ORDER == 4 ? 3 : 4;
}

static int in_flight(int features) {
    return best_in_flight(features);
}

static scalar *block_of(const job *j, int group) {
    return (scalar *)j->data + (long long)group * j->row.count * GROUP;
}

static void start_group(const job *j, int group) {
    start(j, block_of(j, group));
}

static void finish_group(const job *j, int group) {
    finish(j, j->groups[group], block_of(j, group));
}

/* On copies, which the compiler can keep in registers. */
FN void advance_copies(int features, int in_flight, const stretch *s, orbit *o) {
    const stretch own = *s;
    orbit copy[MAX_IN_FLIGHT];
    EACH_IN_FLIGHT (u, in_flight)
        copy[u] = o[u];
    take_steps(features, in_flight, &own, copy);
    EACH_IN_FLIGHT (u, in_flight) {
        EACH (i, DIM) {
            o[u].y[i] = copy[u].y[i], o[u].twin[i] = copy[u].twin[i];
            EACH (column, columns_carried(features))
                o[u].tangent[column][i] = copy[u].tangent[column][i];
        }
        EACH (i, features & WATCHING ? PEAK_ROWS : 0)
            o[u].peak[i] = copy[u].peak[i];
        o[u].crossings = copy[u].crossings, o[u].late_crossings = copy[u].late_crossings;
    }
}

FN void advance_either(int features, int in_flight, const stretch *s, orbit *o) {
    if (in_flight > 1 && best_in_flight(features) > 1)
        advance_copies(features, best_in_flight(features), s, o);
    else
        advance_copies(features, 1, s, o);
}

/* Only the inner loop is compiled for each set of features. The rest of the integrator asks. */
#define INNER_LOOP(set)                                                                            \
    static void advance_##set(int features, int in_flight, const stretch *s, orbit *o) {           \
        if (features & WATCHING || always_watching(set))                                           \
            advance_either((set) | WATCHING, in_flight, s, o);                                     \
        else                                                                                       \
            advance_either(set, in_flight, s, o);                                                  \
    }
#define LISTED(set) [set] = advance_##set,

MODEL_FEATURE_SETS(INNER_LOOP)

FN void advance(int features, int in_flight, const stretch *s, orbit *o) {
    typedef void inner_loop(int, int, const stretch *, orbit *);
    static inner_loop *const loops[FEATURE_SETS] = { MODEL_FEATURE_SETS(LISTED) };
    loops[features % FEATURE_SETS](features, in_flight, s, o);
}

static void run_slice(const job *j, int group, int wide, const job_slice *slice) {
    const int features = j->features & (FEATURE_SETS - 1);
    const int count = wide ? best_in_flight(features) : 1;
    scalar *jacobians = slice->jacobians;
    integrate(features, count, 0, j, j->groups[group], block_of(j, group), slice, jacobians);
    EACH (u, features & WITH_JACOBIAN ? count : 0)
        propagate(j, j->groups[group], block_of(j, group + u), slice,
                  jacobians + (long long)u * GROUP);
}

const cpu_kernels ENTRY = {in_flight, start_group, run_slice, finish_group};

#endif
