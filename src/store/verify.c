#include "store/verify.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/checksum.h"
#include "base/file.h"
#include "base/text.h"
#include "base/timer.h"
#include "store/checksums.h"

#define PROGRESS_SECONDS 0.1

enum { CHUNK_BYTES = 8 << 20 };

/* Some points. `values` has room for any one dataset of theirs. */
typedef struct {
    size_t first, count;
    double *values, *statuses;
    uint64_t *sums;
    uint32_t *stored;
} chunk;

static bool sum_chunk(const reader *file, const checksums *s, chunk *c) {
    const plan *p = &file->plan;
    for (size_t i = 0; i < c->count; i++)
        c->sums[i] = c->first + i + 1;
    hdf_enter();
    bool ok =
        file_read(hdf_descriptor(file->handle), (off_t)(s->offset + c->first * sizeof *c->stored),
                  c->count * sizeof *c->stored, c->stored) == 0;
    for (column_id id = 0; ok && id < p->columns.count; id++) {
        const column *own = &p->columns.at[id];
        if (!column_is_dataset(own) || own->source != SOURCE_SOLVER)
            continue;
        double *values = id == COLUMN_STATUS ? c->statuses : c->values;
        const hdf_shape shape = hdf_shape_of(p, own);
        const hid_t set = H5Dopen2(file->handle, own->name, H5P_DEFAULT);
        ok = hdf_move_range(set, HDF_READ, &shape, c->first, c->count, values);
        H5Dclose(set);
        for (size_t i = 0; ok && i < c->count; i++)
            c->sums[i] = checksum_numbers(c->sums[i], values + i * own->width, own->width);
    }
    hdf_leave();
    return ok;
}

static bool verify_chunk(const reader *file, const checksums *s, chunk *c, damage *out,
                         failure *why) {
    if (!sum_chunk(file, s, c))
        return FAIL(why, "cannot read the datasets of %s", file->path);
    for (size_t i = 0; i < c->count; i++) {
        const bool awaited = !file->backend && c->statuses[i] == STATUS_PENDING;
        if (awaited || checksum_half(c->sums[i]) == c->stored[i])
            continue;
        out->points++;
        if (out->found && !out->found(out->user, c->first + i, why))
            return false;
    }
    return true;
}

static bool verify_points(const reader *file, const checksums *s, const listener *to, damage *out,
                          failure *why) {
    const plan *p = &file->plan;
    size_t widest = 1;
    for (column_id id = 0; id < p->columns.count; id++)
        widest = size_max(widest, plan_width(p, id));
    const size_t most = size_min(p->points, CHUNK_BYTES / sizeof(double) / widest + 1);
    chunk c = {.values = calloc(most * widest, sizeof *c.values),
               .statuses = calloc(most, sizeof *c.statuses),
               .sums = malloc(most * sizeof *c.sums),
               .stored = malloc(most * sizeof *c.stored)};
    bool ok = (c.values && c.statuses && c.sums && c.stored) || NO_MEMORY(why);
    for (double due = timer_now() + PROGRESS_SECONDS; ok && c.first < p->points; c.first += most) {
        c.count = size_min(most, p->points - c.first);
        ok = verify_chunk(file, s, &c, out, why);
        if (ok && to->progress && timer_now() > due) {
            ok = to->progress(to->user, 0) == 0 || INTERRUPTED(why);
            due = timer_now() + PROGRESS_SECONDS;
        }
    }
    free(c.values);
    free(c.statuses);
    free(c.sums);
    free(c.stored);
    return ok;
}

bool verify_file(const reader *file, const listener *to, damage *out, failure *why) {
    uint64_t rest = 0;
    hdf_enter();
    const checksums s = checksums_read(file->handle);
    out->unchecked = !s.offset || s.layout != checksums_layout(file->handle, &file->plan);
    out->rearranged = out->unchecked &&
                      checksums_stands_at(hdf_descriptor(file->handle), (off_t)s.offset, s.stamp);
    out->rest = file->config_differs || file->design_differs ||
                (s.offset && file->backend &&
                 (!checksums_sum_rest(file->handle, &file->plan, &rest) || rest != s.rest));
    hdf_leave();
    return out->unchecked || verify_points(file, &s, to, out, why);
}

bool verify_and_warn(const reader *file, const listener *to, failure *why) {
    damage harm = {0};
    if (!verify_file(file, to, &harm, why))
        return false;
    phrase what = {0};
    if (harm.points > 0)
        phrase_add(&what, "%zu of its %zu point%s%s", harm.points, file->plan.points,
                   plural(file->plan.points), harm.rest ? ", and " : "");
    phrase_add(&what, "%s",
               file->design_differs ? "the values of its rows"
               : harm.rest          ? "its config, scales or attractors"
                                    : "");
    if (harm.rearranged)
        tell(to, DUFFING_WARNING,
             "%s has other datasets than its checksums cover, so its points are taken on trust",
             file->path);
    if (*what.text)
        tell(to, DUFFING_WARNING, "%s is damaged or has been edited: do not trust %s; %s",
             file->path, what.text,
             file->config_differs ? "run it again" : "the run's command with --resume mends it");
    return true;
}
