/* The solver's traffic with the depot. */
#include <stdlib.h>

#include "base/array.h"
#include "run/checkpoint.h"
#include "run/pass.h"

enum { PARCEL = 4096, PARCEL_BYTES = 4 << 20 };

/* Some checkpoints on their way. */
typedef struct {
    size_t size, room;
    size_t entries[PARCEL];
    char bytes[];
} parcel;

static parcel *parcel_create(const recipe *r, failure *why) {
    const size_t size = checkpoint_bytes(r),
                 room = size_min(PARCEL, size_max(2, PARCEL_BYTES / size));
    parcel *c = malloc(sizeof *c + room * size);
    if (c)
        c->size = size, c->room = room;
    else
        (void)NO_MEMORY(why);
    return c;
}

static void adopt_newest(attempt *a, const parcel *c) {
    for (size_t slot = 0; slot < 2; slot++) {
        checkpoint_header h;
        if (!checkpoint_inspect(c->bytes + slot * c->size, c->size, a->next.point->index, &h) ||
            h.steps < a->next.steps || (h.steps == a->next.steps && h.window <= a->window))
            continue;
        a->next.steps = h.steps, a->window = h.window;
        a->overflows = h.overflows, a->slot = slot;
    }
}

bool saving_find_checkpoints(depot *d, pass *p, failure *why) {
    parcel *c = parcel_create(p->recipe, why);
    bool ok = c != NULL;
    for (size_t i = 0; ok && i < p->count; i++) {
        const size_t index = p->points[i].index, both[] = {2 * index, 2 * index + 1};
        if (index >= d->checkpointed)
            continue;
        ok = d->get(d, CHECKPOINTS, both, 2, c->bytes, why);
        if (ok)
            adopt_newest(&p->attempts[i], c);
    }
    free(c);
    return ok;
}

static size_t lane_count(const pass *p) {
    return (size_t)p->batch.group_count * p->width;
}

bool saving_restore(depot *d, pass *p, failure *why) {
    parcel *c = parcel_create(p->recipe, why);
    bool ok = c != NULL;
    for (size_t first = 0; ok && first < lane_count(p); first += c->room) {
        const size_t count = size_min(c->room, lane_count(p) - first);
        for (size_t k = 0; k < count; k++) {
            const size_t i = p->owner[first + k];
            c->entries[k] = 2 * p->points[i].index + p->attempts[i].slot;
        }
        ok = d->get(d, CHECKPOINTS, c->entries, count, c->bytes, why);
        for (size_t k = 0; ok && k < count; k++) {
            checkpoint_header h;
            ok = checkpoint_inspect(c->bytes + k * c->size, c->size, c->entries[k] / 2, &h) ||
                 FAIL(why, "a checkpoint has changed under the run");
            checkpoint_restore(pass_lane(p, first + k), c->bytes + k * c->size);
        }
    }
    free(c);
    return ok;
}

bool saving_checkpoint(depot *d, pass *p, long long window, failure *why) {
    parcel *c = parcel_create(p->recipe, why);
    bool ok = c != NULL;
    for (size_t k = 0; ok && k < lane_count(p);) {
        size_t count = 0;
        for (; k < lane_count(p) && count < c->room; k++) {
            attempt *a = &p->attempts[p->owner[k]];
            if (k % p->width >= p->filled[k / p->width])
                continue;
            const checkpoint_header h = {0, a->next.point->index, window, a->next.steps,
                                         a->overflows};
            a->slot = !a->slot;
            checkpoint_write(pass_lane(p, k), h, c->bytes + count * c->size);
            c->entries[count++] = 2 * h.index + a->slot;
        }
        ok = d->put(d, CHECKPOINTS, c->entries, count, c->bytes, why);
    }
    free(c);
    return ok;
}

bool saving_deliver(depot *d, pass *p, const results *out, failure *why) {
    size_t *indices = malloc((p->count + 1) * sizeof *indices), count = 0;
    bool ok = indices || NO_MEMORY(why);
    for (size_t i = 0; ok && i <= p->count; i++) {
        if (i < p->count && p->attempts[i].next.steps == 0 && !p->attempts[i].delivered) {
            p->attempts[i].delivered = true;
            indices[count++] = p->points[i].index;
        } else if (count > 0) {
            const results run = results_from(out, p->recipe, i - count);
            ok = d->deliver(d, indices, count, &run, why);
            count = 0;
        }
    }
    free(indices);
    return ok;
}
