/* Compiled once for each instruction set and model. The build defines MODEL_HEADER, and ENTRY as
 * the name of the set. */
#include "backend/cpu_kernels.h"

#include MODEL_HEADER

#include "kernels/finish.h"
#include "kernels/integrate.h"
#include "kernels/propagate.h"
#include "kernels/start.h"

/* Enough independent chains of FMAs to fill the pipelines, and no more: the rest would spill. */
FN int best_in_flight(int features) {
    if (LANES == 1 || features & WITH_NOISE)
        return 1;
    if (features & WITH_JACOBIAN)
        return 2;
    return features & WITH_TWIN ? 3 : 4;
}

static int in_flight(int features) {
    return best_in_flight(features);
}

static double *block_of(const job *j, int group) {
    return j->data + (long long)group * j->row.count * GROUP;
}

static void start_group(const job *j, int group) {
    start(j, block_of(j, group));
}

static void finish_group(const job *j, int group) {
    finish(j, block_of(j, group));
}

#define INTEGRATOR(features)                                                                       \
    static void integrate_##features(const job *j, int group, int wide, const job_slice *slice) {  \
        if (wide && best_in_flight(features) > 1)                                                  \
            integrate(features, best_in_flight(features), j, j->groups[group], block_of(j, group), \
                      slice, slice->jacobians);                                                    \
        else                                                                                       \
            integrate(features, 1, j, j->groups[group], block_of(j, group), slice,                 \
                      slice->jacobians);                                                           \
    }
#define LISTED(features) integrate_##features,

EACH_FEATURE_SET(INTEGRATOR)

static void run_slice(const job *j, int group, int wide, const job_slice *slice) {
    static void (*const integrators[])(const job *, int, int,
                                       const job_slice *) = {EACH_FEATURE_SET(LISTED)};
    integrators[j->features](j, group, wide, slice);
    if (j->features & WITH_JACOBIAN)
        EACH (u, wide ? best_in_flight(j->features) : 1)
            propagate(j, j->groups[group], block_of(j, group + u), slice,
                      slice->jacobians + u * GROUP);
}

const cpu_kernels ENTRY = {in_flight, start_group, run_slice, finish_group};
