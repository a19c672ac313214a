/* The fixed-step kernels as the GPU runs them. A model header comes first. */
#ifndef DUFFING_KERNELS_DRIVER_GPU_H
#define DUFFING_KERNELS_DRIVER_GPU_H

#include "kernels/driver/integrate.h"
#include "kernels/driver/start.h"
#include "kernels/driver/warp.h"
#include "kernels/measure/finish.h"
#include "kernels/measure/propagate.h"

/* On a full chip, a small model gives up registers so that five or six blocks fit on each
 * multiprocessor. On one that is not full, a kernel may take all that shorten its steps. */
#define SMALL_MODEL (DIM <= 2 && ORDER == 4 && !DAMPED && !MEASURING)
#define FULL_CHIP(features) (!SMALL_MODEL ? 1 : (features)&WITH_JACOBIAN ? BY_PRECISION(5, 6) : 6)
#define IDLE_CHIP 1

FN stored *own_jacobians(const job_slice *slice, int group) {
    return (stored *)slice->jacobians + group * GROUP + own_lane();
}

/* A warp keeps the part of its tables that it is working through in shared memory. That is up to 7%
 * faster than global memory, and 20% on a chip that is not full. Constant memory gains nothing, and
 * slows small sweeps by 40%. */
enum { STAGING_BYTES = 4096 };
enum { WINDOW_BYTES = AT_LEAST_ONE(WAVES) * LONGEST_WINDOW * (int)sizeof(wave_entry) };
enum { STAGED = AT_LEAST_ONE(STAGING_BYTES / WINDOW_BYTES) * LONGEST_WINDOW };

enum { WAVE_ROOM = STAGED + 1, WARP_ROOM = AT_LEAST_ONE(WAVES) * WAVE_ROOM };
#define ROOM_ENTRY wave_entry
#define ROOM_ENTRIES (WARPS_IN_BLOCK * WARP_ROOM)

FN wave_table table_for_window(const job *j, job_group group, int from, staging *staged) {
#if STAGES_TABLES
    ROOM(j, room);
    if (WAVES > 0 && (unsigned)(from - staged->first) >= STAGED) {
        const wave_table whole = table_of(j, group, 0);
        const int first = from / STAGED * STAGED;
        const int own = warp_in_block() * WARP_ROOM;
        staged->first = first, staged->origin = own + 1 - first;
        sync_group();
        EACH (round, STAGED / GROUP + 1)
            EACH (w, WAVES) {
                const int k = round * GROUP + own_lane();
                if (k <= STAGED && first + k <= group.steps)
                    room[own + w * WAVE_ROOM + k] = whole.first[w * whole.stride + first + k - 1];
            }
        sync_group();
    }
    wave_table table = staged_table(room + staged->origin, WAVE_ROOM);
    return table;
#else
    return table_of(j, group, 0);
#endif
}

FN staging nothing_staged(void) {
    const staging none = {-STAGED, 0};
    return none;
}

/* Longer steps gain nothing from unrolling. */
FN int steps_are_short(int features) {
    const int finds_crossings = features & WATCHING && FLOW;
    return !STEPS_ARE_LONG && ORDER == 4 && !(features & WITH_NOISE) && !finds_crossings;
}

/* A short loop stays in the instruction cache, which the warps of a full chip share: there the
 * tightest kernel is up to 6% slower in runs of 16. A warp on its own gains from fewer branches. */
FN int unrolled_steps(int features) {
    const int tightest = BY_PRECISION(1, 0) && (features & ~WATCHING) == WITH_TWIN;
    if (!steps_are_short(features))
        return 1;
    if (is_tallied(features))
        return SIGNALS > 0 ? 2 : 4;
    if (DAMPED)
        return 4;
    return features & ALONE ? 16 : tightest ? 2 : 4;
}

FN void advance(int features, int interleaved, const stretch *s, orbit *o) {
    if (!(features & PAIRED)) {
        take_steps(features, interleaved, unrolled_steps(features), s, o);
        return;
    }
    const int lane = own_lane() % (GROUP / 2), twin_lane = lane + GROUP / 2;
    EACH (i, DIM)
        o->y[i] = own_lane() == twin_lane ? o->twin[i] : o->y[i];
    take_steps(features & ~WITH_TWIN, interleaved, unrolled_steps(features), s, o);
    EACH (i, DIM) {
        o->twin[i] = from_lane(s->j, o->y[i], twin_lane);
        o->y[i] = from_lane(s->j, o->y[i], lane);
    }
    EACH (i, CHECKED)
        o->rough.sum[i] = from_lane(s->j, o->rough.sum[i], lane);
    EACH (i, features & WATCHING ? PEAK_ROWS : 0)
        o->peak[i] = from_lane(s->j, o->peak[i], lane);
}

FN void integrate_group(int features, int column, const job *j, int groups,
                        const job_slice *slice) {
    const int warp = own_warp(), group = features & PAIRED ? warp / 2 : warp, pairs = GROUP / 2;
    const int lane = features & PAIRED ? warp % 2 * pairs + own_lane() % pairs : own_lane();
    if (group < groups)
        integrate(features, 1, column, j, j->groups[group], own_block(j, group, lane), slice,
                  own_jacobians(slice, group));
}

/* On a chip that is not full, the latency of a step's eight dependent instructions rules. With
 * Jacobians the grid has a further row for each column. A twin alone has two warps a group. */
FN void integrate_spread(int features, const job *j, int groups, const job_slice *slice) {
    if (features & WITH_JACOBIAN && THIN)
        return;
    if (features & WITH_JACOBIAN && own_row() > 0)
        integrate_group((features & ~WITH_TWIN) | FOLLOWER | ALONE, own_row() - 1, j, groups,
                        slice);
    else if (features & WITH_JACOBIAN)
        integrate_group((features & ~WITH_JACOBIAN) | ALONE, 0, j, groups, slice);
    else if (features == WITH_TWIN && !FLOW && !MEASURING)
        integrate_group(features | PAIRED | ALONE, 0, j, groups, slice);
}

FN void integrate_whole(int features, const job *j, int groups, const job_slice *slice) {
    if (!(features & WITH_JACOBIAN) || DIM <= LARGEST_DIM_IN_ONE_THREAD || THIN)
        integrate_group(features, 0, j, groups, slice);
}

FN void propagate_group(const job *j, int group, stored *block, const job_slice *slice) {
    if (!THIN)
        propagate(j, j->groups[group], block, slice, own_jacobians(slice, group));
}

#define INTEGRATOR(features)                                                                       \
    KERNEL(FULL_CHIP(features), integrate_##features, integrate_whole(features, j, groups, slice))
#define SPREAD(features)                                                                           \
    KERNEL(IDLE_CHIP, spread_##features, integrate_spread(features, j, groups, slice))

#if HAS_STAGE(INTEGRATE_STAGE)
MODEL_FEATURE_SETS(INTEGRATOR)
#endif

#if HAS_STAGE(SPREAD_STAGE)
MODEL_FEATURE_SETS(SPREAD)
#endif

#if HAS_STAGE(START_STAGE)
KERNEL(FULL_CHIP(0), start_kernel, IN_OWN_GROUP(start(j, block)))
#endif

#if HAS_STAGE(PROPAGATE_STAGE)
KERNEL(FULL_CHIP(0), propagate_kernel, IN_OWN_GROUP(propagate_group(j, group, block, slice)))
#endif

#if HAS_STAGE(FINISH_STAGE)
KERNEL(FULL_CHIP(0), finish_kernel, IN_OWN_GROUP(finish(j, j->groups[group], block)))
#endif

#endif
