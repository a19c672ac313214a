/* The fixed-step kernels for the CPU. A model header comes first. ENTRY names the set. */
#ifndef DUFFING_KERNELS_DRIVER_CPU_H
#define DUFFING_KERNELS_DRIVER_CPU_H

#include "kernels/driver/block.h"
#include "kernels/driver/integrate.h"
#include "kernels/driver/start.h"
#include "kernels/measure/finish.h"
#include "kernels/measure/propagate.h"

/* Enough independent chains of FMAs to fill the pipelines, and no more: the rest would spill. */
FN int best_interleaved(int features) {
    const int chains = RATES * (1 + (features & WITH_TWIN) + columns_carried(features));
    if (chains > 4 || LANES == 1 || features & WITH_NOISE || STEPS_ARE_LONG)
        return 1;
    if (chains > 2)
        return 2;
    return chains == 2 && ORDER == 4 ? 3 : 4;
}

RARE_FN void start_group(const job *j, int group) {
    start(j, block_of(j, group));
}

RARE_FN void finish_group(const job *j, int group) {
    finish(j, j->groups[group], block_of(j, group));
}

/* On copies, which the compiler can keep in registers. */
FN void advance_copies(int features, int interleaved, const stretch *s, orbit *o) {
    const stretch own = *s;
    orbit copy[MAX_INTERLEAVED];
    EACH_INTERLEAVED (u, interleaved)
        copy[u] = o[u];
    take_steps(features, interleaved, 1, &own, copy);
    EACH_INTERLEAVED (u, interleaved) {
        EACH (i, DIM) {
            o[u].y[i] = copy[u].y[i], o[u].twin[i] = copy[u].twin[i];
            EACH (column, columns_carried(features))
                o[u].tangent[column][i] = copy[u].tangent[column][i];
        }
        EACH (i, features & WATCHING ? PEAK_ROWS : 0)
            o[u].peak[i] = copy[u].peak[i];
        EACH (i, CHECKED)
            o[u].rough.sum[i] = copy[u].rough.sum[i];
        if (MEASURING)
            copy_tally(&copy[u].tally, &o[u].tally);
        o[u].crossings = copy[u].crossings, o[u].late_crossings = copy[u].late_crossings;
    }
}

FN void advance_either(int features, int interleaved, const stretch *s, orbit *o) {
    if (interleaved > 1 && best_interleaved(features) > 1)
        advance_copies(features, best_interleaved(features), s, o);
    else
        advance_copies(features, 1, s, o);
}

/* Only the inner loop is compiled for each set of features. The rest of the integrator asks. */
#define INNER_LOOP(set)                                                                            \
    LONG_FN void advance_##set(int features, int interleaved, const stretch *s, orbit *o) {        \
        if (features & WATCHING || always_watching(set))                                           \
            advance_either((set) | WATCHING, interleaved, s, o);                                   \
        else                                                                                       \
            advance_either(set, interleaved, s, o);                                                \
    }
#define LISTED(set) [set] = advance_##set,

MODEL_FEATURE_SETS(INNER_LOOP)

FN void advance(int features, int interleaved, const stretch *s, orbit *o) {
    typedef void inner_loop(int, int, const stretch *, orbit *);
    static inner_loop *const loops[FEATURE_SETS] = { MODEL_FEATURE_SETS(LISTED) };
    loops[features % FEATURE_SETS](features, interleaved, s, o);
}

FN staging nothing_staged(void) {
    return (staging){0};
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other drivers change it */
FN wave_table table_for_window(const job *j, job_group group, int from, staging *staged) {
    (void)from, (void)staged;
    return table_of(j, group, 0);
}

#if !defined(PART) || PART == LOOP_PART
static int interleaved(int features) {
    return best_interleaved(features);
}

static void run_slice(const job *j, int group, int wide, const job_slice *slice) {
    const int features = j->features & (FEATURE_SETS - 1);
    const int count = wide ? best_interleaved(features) : 1;
    stored *jacobians = slice->jacobians;
    integrate(features, count, 0, j, j->groups[group], block_of(j, group), slice, jacobians);
    EACH (u, features & WITH_JACOBIAN && !THIN ? count : 0)
        propagate(j, j->groups[group], block_of(j, group + u), slice, jacobians + (long)u * GROUP);
}

const cpu_kernels ENTRY = {LANES, interleaved, start_group, run_slice, finish_group};
#endif

#endif
