#include "study/basins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/entropy.h"
#include "analysis/limit_sets.h"
#include "base/array.h"
#include "base/checksum.h"
#include "store/attractor_log.h"
#include "study/tiles.h"
#include "study/tracing.h"

/* Slices are studied a block at a time, and a block's points are read a chunk at a time. The
 * list is saved after each block. Smaller blocks would leave the follower's lanes idle. */
enum { CHUNK = 32768, BLOCK_SLICES = 512, MOST_SEEDS = 256, SEEDS_OF_A_LONE_SLICE = 16 };

enum { WORTH_THREADS = 4096 }; /* points */

#define MORE_TIME 2.0 /* times the run's own */

typedef struct {
    const plan *plan;
    sink *file;
    solver *follower;
    size_t starts;
    attractor_log log;
    /* The block. */
    size_t first_slice, slices;
    limit_sets known[BLOCK_SLICES];
    bool dissipative[BLOCK_SLICES];
    /* The chunk, by rising index. */
    size_t count;
    size_t index[CHUNK];
    size_t slice[CHUNK]; /* within the block */
    double state[CHUNK * MAX_DIM], section[CHUNK * MAX_DIM];
    int8_t regime[CHUNK], status[CHUNK], method[CHUNK];
    int32_t steps[CHUNK], label[CHUNK];
    bool examined[CHUNK];
} study;

static int threads_for(const study *s, size_t points) {
    return points > WORTH_THREADS ? s->follower->backend->host_threads : 1;
}

static int compare_indices(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* `first` counts through the starts of the block's slices. */
static void list_chunk(study *s, size_t first) {
    bool sorted = true;
    s->count = size_min(CHUNK, s->slices * s->starts - first);
#pragma omp parallel for num_threads(threads_for(s, s->count))
    for (size_t i = 0; i < s->count; i++)
        s->index[i] = plan_slice_index(s->plan, s->first_slice + (first + i) / s->starts,
                                       (first + i) % s->starts);
    for (size_t i = 1; sorted && i < s->count; i++)
        sorted = s->index[i] > s->index[i - 1];
    if (!sorted)
        qsort(s->index, s->count, sizeof *s->index, compare_indices);
}

/* The point as it is to go on from the end of its run. */
static void point_onward(const study *s, size_t i, point *out) {
    plan_point(s->plan, s->index[i], out);
    out->scale = spec_forecast(&s->plan->spec, out).scale;
    point_start_at(out, &s->plan->model, s->state + i * (size_t)s->plan->model.dimension);
    out->steps = s->steps[i], out->method = (uint8_t)s->method[i];
}

static void take_ending(study *s, size_t i, const results *from, size_t k) {
    const size_t n = (size_t)s->plan->model.dimension;
    memcpy(s->state + i * n, results_doubles(from, COLUMN_STATE, k), n * sizeof *s->state);
    if (from->data[COLUMN_SECTION])
        memcpy(s->section + i * n, results_doubles(from, COLUMN_SECTION, k),
               n * sizeof *s->section);
    s->regime[i] = *results_int8(from, COLUMN_REGIME, k);
}

/* A start that has not yet settled gets more time, to show whether it is on its way to a cycle or
 * an equilibrium. */
static bool follow_unsettled(study *s, failure *why) {
    const run_spec *sweep = &s->plan->spec;
    const run_spec r = tracing_spec(sweep, (int)fmin(MORE_TIME * sweep->periods, INT32_MAX / 2));
    const size_t tile = size_min(solver_tile(s->follower, &r), s->count);
    results found = {0};
    const point_list points = points_create(r.model, tile);
    size_t *places = malloc(tile * sizeof *places);
    bool ok = ((points.first && places) || NO_MEMORY(why)) && results_create(&found, &r, tile, why);
    for (size_t i = 0; ok && i < s->count;) {
        size_t count = 0;
        for (; i < s->count && count < tile; i++)
            if (s->regime[i] == REGIME_UNCLEAR && s->status[i] == STATUS_OK &&
                s->dissipative[s->slice[i]])
                point_onward(s, places[count] = i, points_at(points, count)), count++;
        ok = count == 0 || solver_run(s->follower, &r, points, count, &found, why);
        for (size_t k = 0; ok && k < count; k++) {
            const regime kind = (regime)*results_int8(&found, COLUMN_REGIME, k);
            if (kind == REGIME_PERIODIC || kind == REGIME_EQUILIBRIUM)
                take_ending(s, places[k], &found, k);
        }
    }
    results_free(&found);
    free(points.first);
    free(places);
    return ok;
}

static bool read_chunk(study *s, size_t first, failure *why) {
    if (monitor_stopped(s->follower->monitor))
        return INTERRUPTED(why);
    list_chunk(s, first);
#pragma omp parallel for num_threads(threads_for(s, s->count))
    for (size_t i = 0; i < s->count; i++)
        s->slice[i] = plan_slice_of(s->plan, s->index[i]) - s->first_slice;
    return (!plan_width(s->plan, COLUMN_SECTION) ||
            s->file->get(s->file, COLUMN_SECTION, s->index, s->count, s->section, why)) &&
           s->file->get(s->file, COLUMN_STATE, s->index, s->count, s->state, why) &&
           s->file->get(s->file, COLUMN_REGIME, s->index, s->count, s->regime, why) &&
           s->file->get(s->file, COLUMN_STEPS, s->index, s->count, s->steps, why) &&
           s->file->get(s->file, COLUMN_STATUS, s->index, s->count, s->status, why) &&
           s->file->get(s->file, COLUMN_METHOD, s->index, s->count, s->method, why) &&
           follow_unsettled(s, why);
}

/* A flow ends anywhere on its orbit, and is known by its last crossing unless it stands still. */
static ending ending_of(const study *s, size_t i) {
    const bool crosses = plan_width(s->plan, COLUMN_SECTION) && s->regime[i] != REGIME_EQUILIBRIUM;
    return (ending){(crosses ? s->section : s->state) + i * (size_t)s->plan->model.dimension,
                    s->regime[i] == REGIME_CHAOTIC || s->regime[i] == REGIME_QUASIPERIODIC};
}

static bool has_settled(const study *s, size_t i) {
    return s->dissipative[s->slice[i]] && s->regime[i] != REGIME_UNCLEAR &&
           !isnan(ending_of(s, i).state[0]);
}

/* The first few points of each slice whose ending is new. Taking them in order makes the outcome
 * the same however many are traced together. */
static size_t pick_seeds(study *s, bool cloud, seed *seeds) {
    size_t count = 0, taken[BLOCK_SLICES] = {0};
    const size_t allowed = size_max(1, SEEDS_OF_A_LONE_SLICE / s->slices);
    for (size_t i = 0; i < s->count && count < MOST_SEEDS; i++) {
        if (s->examined[i])
            continue;
        const ending end = ending_of(s, i);
        if (end.cloud != cloud || taken[s->slice[i]] == allowed)
            continue;
        s->examined[i] = true;
        if (limit_sets_knows(&s->known[s->slice[i]], &end))
            continue;
        taken[s->slice[i]]++;
        seed *next = &seeds[count++];
        *next = (seed){.ending = end,
                       .on_torus = s->regime[i] == REGIME_QUASIPERIODIC,
                       .known = &s->known[s->slice[i]]};
        point_onward(s, i, &next->point);
    }
    return count;
}

static bool explore_chunk(study *s, failure *why) {
    seed seeds[MOST_SEEDS];
#pragma omp parallel for num_threads(threads_for(s, s->count))
    for (size_t i = 0; i < s->count; i++) {
        const ending end = ending_of(s, i);
        s->examined[i] = !has_settled(s, i) || limit_sets_knows(&s->known[s->slice[i]], &end);
    }
    for (int cloud = 0; cloud <= 1; cloud++)
        for (size_t count; (count = pick_seeds(s, cloud, seeds)) > 0;)
            if (!tracing_run(s->follower, &s->plan->spec, seeds, count, why))
                return false;
    return true;
}

/* Summed, so that it does not depend on how the points fall into chunks. */
static uint64_t checksum_labels(const study *s) {
    uint64_t sum = 0;
    for (size_t i = 0; i < s->count; i++)
        sum += checksum_add(checksum_add(0, s->index[i]), (uint32_t)s->label[i]);
    return sum;
}

static bool label_chunk(study *s, failure *why) {
#pragma omp parallel for num_threads(threads_for(s, s->count))
    for (size_t i = 0; i < s->count; i++) {
        const ending end = ending_of(s, i);
        s->label[i] =
            has_settled(s, i) ? limit_sets_label(&s->known[s->slice[i]], &end) : NO_ATTRACTOR;
    }
    for (size_t i = 0; i < s->count; i++)
        limit_sets_count(&s->known[s->slice[i]], s->label[i]);
    s->log.labels += checksum_labels(s);
    return s->file->put(s->file, COLUMN_ATTRACTOR, s->index, s->count, s->label, why);
}

static size_t box_side(const axis *a) {
    return axis_is_start(a) ? size_min(BOX_SIDE, a->count) : 1;
}

/* The flat index of a cell of a box, less that of the slice's first start. */
static size_t cell_offset(const plan *p, size_t box, size_t cell) {
    size_t offset = 0;
    for (int i = p->rank - 1; i >= 0; i--) {
        const axis *a = &p->axes[i];
        const size_t side = box_side(a), boxes = axis_is_start(a) ? a->count / side : 1;
        offset += (box % boxes * side + cell % side) * a->stride;
        box /= boxes, cell /= side;
    }
    return offset;
}

/* Cells that fill no whole box are left out. An axis shorter than a box is one box. */
static bool measure_entropy(study *s, size_t slice, double *entropy, failure *why) {
    const plan *p = s->plan;
    size_t cells = 1, boxes = 1;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        if (axis_is_start(a))
            cells *= box_side(a), boxes *= a->count / box_side(a);
    const size_t first = plan_slice_index(p, slice, 0), fit = CHUNK / cells;
    double sum = 0;
    for (size_t box = 0; fit > 0 && box < boxes; box += fit) {
        const size_t count = size_min(fit, boxes - box);
#pragma omp parallel for num_threads(threads_for(s, count *cells))
        for (size_t i = 0; i < count * cells; i++)
            s->index[i] = first + cell_offset(p, box + i / cells, i % cells);
        if (!s->file->get(s->file, COLUMN_ATTRACTOR, s->index, count * cells, s->label, why))
            return false;
        for (size_t b = 0; b < count; b++)
            sum += entropy_of_box(s->label + b * cells, cells);
    }
    *entropy = fit > 0 ? sum / (double)boxes : NAN;
    return true;
}

static bool record_slice(study *s, size_t k, attractor_list *found, failure *why) {
    double entropy = NAN;
    if (s->dissipative[k] && !measure_entropy(s, s->first_slice + k, &entropy, why))
        return false;
    return (limit_sets_list(&s->known[k], s->starts, found) &&
            attractor_list_end_slice(found, entropy)) ||
           NO_MEMORY(why);
}

static bool study_block(study *s, attractor_list *found, failure *why) {
    bool ok = true;
    for (size_t k = 0; k < s->slices; k++) {
        point any;
        plan_point(s->plan, plan_slice_index(s->plan, s->first_slice + k, 0), &any);
        const double damping = spec_forecast(&s->plan->spec, &any).damping;
        s->dissipative[k] = (damping > 0 || isnan(damping)) && any.noise == 0;
        s->known[k] = (limit_sets){.dimension = found->dimension, .angles = s->plan->model.angles};
    }
    for (size_t first = 0; ok && first < s->slices * s->starts; first += CHUNK)
        ok = read_chunk(s, first, why) && explore_chunk(s, why);
    for (size_t k = 0; k < s->slices; k++)
        limit_sets_number(&s->known[k]);
    for (size_t first = 0; ok && first < s->slices * s->starts; first += CHUNK)
        ok = (s->slices * s->starts <= CHUNK || read_chunk(s, first, why)) && label_chunk(s, why);
    for (size_t k = 0; k < s->slices; k++) {
        ok = ok && record_slice(s, k, found, why);
        limit_sets_free(&s->known[k]);
    }
    return ok;
}

/* A saved list is used only if the file has the labels that went with it. */
static bool recall(study *s, attractor_list *found, failure *why) {
    if (!attractor_log_recall(&s->log, found, why))
        return false;
    uint64_t labels = 0;
    s->slices = found->slice_count;
    for (size_t first = 0; first < s->slices * s->starts; first += CHUNK) {
        list_chunk(s, first);
        if (!s->file->get(s->file, COLUMN_ATTRACTOR, s->index, s->count, s->label, why))
            return false;
        labels += checksum_labels(s);
    }
    if (labels != s->log.labels) {
        s->log = (attractor_log){.file = s->log.file};
        attractor_list_free(found);
        found->dimension = s->plan->model.dimension;
    }
    found->recalled = found->slice_count;
    return true;
}

bool basins_find(const plan *p, const partial_file *saved, sink *file, solver *follower,
                 attractor_list *found, failure *why) {
    study *s = calloc(1, sizeof *s);
    if (!s)
        return NO_MEMORY(why);
    found->dimension = p->model.dimension;
    s->plan = p, s->file = file, s->follower = follower, s->starts = plan_starts(p);
    s->log.file = saved;
    const size_t slices = p->points / s->starts, limit = tiles_limit("DUFFING_TILE");
    const size_t points = limit > 0 ? size_min(limit, CHUNK) : CHUNK;
    const size_t block = size_min(BLOCK_SLICES, size_max(1, points / s->starts));
    bool ok = recall(s, found, why);
    while (ok && found->slice_count < slices) {
        s->first_slice = found->slice_count;
        s->slices = size_min(block, slices - s->first_slice);
        ok = study_block(s, found, why) && attractor_log_append(&s->log, found, why);
    }
    free(s);
    return ok;
}
