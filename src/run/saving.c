/* The solver's traffic with the depot. */
#include <stdlib.h>

#include "base/array.h"
#include "run/checkpoint.h"
#include "run/pass.h"

enum { PARCEL_BYTES = 4 << 20 };

/* Some checkpoints on their way. */
typedef struct {
    depot *depot;
    size_t whole;       /* the cells of a record with its tail */
    size_t count, room; /* cells; there is room for a whole number of pairs of whole records */
    size_t *cells;
    char *bytes;
} parcel;

static bool parcel_create(parcel *c, depot *d, failure *why) {
    const size_t whole = checkpoint_cells(d->seating, true), size = d->seating.cell_bytes;
    const size_t room = size_max(1, PARCEL_BYTES / (2 * whole * size)) * 2 * whole;
    *c = (parcel){d, whole, 0, room, malloc(room * sizeof *c->cells), malloc(room * size)};
    return (c->cells && c->bytes) || NO_MEMORY(why);
}

static void parcel_free(parcel *c) {
    free(c->cells);
    free(c->bytes);
}

/* Returns where the record goes. */
static char *parcel_add(parcel *c, size_t index, bool slot, size_t cells) {
    const depot *d = c->depot;
    seat_cells(d->seating, seat_of(d->plan, index), slot, cells, c->cells + c->count);
    c->count += cells;
    return c->bytes + (c->count - cells) * d->seating.cell_bytes;
}

static bool parcel_fetch(parcel *c, failure *why) {
    const size_t count = c->count;
    c->count = 0;
    return c->depot->get(c->depot, CHECKPOINTS, c->cells, count, c->bytes, why);
}

static bool parcel_send(parcel *c, failure *why) {
    const size_t count = c->count;
    c->count = 0;
    return count == 0 || c->depot->put(c->depot, CHECKPOINTS, c->cells, count, c->bytes, why);
}

/* In a parcel of whole records. */
static const char *parcel_record(const parcel *c, size_t k) {
    return c->bytes + k * c->whole * c->depot->seating.cell_bytes;
}

static void adopt_if_newer(attempt *a, seating s, const char *record, bool slot) {
    checkpoint_header h;
    if (!checkpoint_inspect(record, s, a->next.point->index, &h) || h.steps < a->next.steps ||
        (h.steps == a->next.steps && h.window <= a->window))
        return;
    a->next.steps = h.steps, a->window = a->saved = h.window;
    a->overflows = h.overflows, a->slot = slot;
}

bool saving_find_checkpoints(depot *d, pass *p, failure *why) {
    parcel c;
    bool ok = parcel_create(&c, d, why);
    const size_t most = c.room / (2 * c.whole);
    for (size_t first = 0; ok && first < p->count; first += most) {
        const size_t count = size_min(most, p->count - first);
        if (seat_of(d->plan, p->points[first].index) >= d->checkpointed) /* the seats rise */
            break;
        for (size_t k = 0; k < 2 * count; k++)
            parcel_add(&c, p->points[first + k / 2].index, k % 2, c.whole);
        ok = parcel_fetch(&c, why);
        for (size_t k = 0; ok && k < 2 * count; k++)
            adopt_if_newer(&p->attempts[first + k / 2], d->seating, parcel_record(&c, k), k % 2);
    }
    parcel_free(&c);
    return ok;
}

static size_t lane_count(const pass *p) {
    return (size_t)p->batch.group_count * p->width;
}

bool saving_restore(depot *d, pass *p, failure *why) {
    parcel c;
    bool ok = parcel_create(&c, d, why);
    const size_t most = c.room / c.whole;
    for (size_t first = 0; ok && first < lane_count(p); first += most) {
        const size_t count = size_min(most, lane_count(p) - first), *owner = p->owner + first;
        for (size_t k = 0; k < count; k++)
            parcel_add(&c, p->points[owner[k]].index, p->attempts[owner[k]].slot, c.whole);
        ok = parcel_fetch(&c, why);
        for (size_t k = 0; ok && k < count; k++) {
            checkpoint_header h;
            ok = checkpoint_inspect(parcel_record(&c, k), d->seating, p->points[owner[k]].index,
                                    &h) ||
                 FAIL(why, "a checkpoint has changed under the run");
            checkpoint_restore(pass_lane(p, first + k), d->seating, parcel_record(&c, k));
        }
    }
    parcel_free(&c);
    return ok;
}

bool saving_checkpoint(depot *d, pass *p, long long window, failure *why) {
    const size_t first_closing = (size_t)batch_first_closing(&p->batch, window) * p->width;
    parcel c;
    bool ok = parcel_create(&c, d, why);
    for (size_t k = 0; ok && k < lane_count(p); k++) {
        attempt *a = &p->attempts[p->owner[k]];
        if (k % p->width >= p->filled[k / p->width] ||
            a->saved >= batch_windows(&p->batch, a->next.steps))
            continue;
        const checkpoint_header h = {.index = a->next.point->index,
                                     .window = window,
                                     .steps = a->next.steps,
                                     .overflows = (int16_t)a->overflows,
                                     .has_tail = (int16_t)(k >= first_closing)};
        a->slot = !a->slot, a->saved = window;
        checkpoint_write(
            pass_lane(p, k), d->seating, h,
            parcel_add(&c, h.index, a->slot, checkpoint_cells(d->seating, h.has_tail)));
        if (c.count + c.whole > c.room)
            ok = parcel_send(&c, why);
    }
    ok = ok && parcel_send(&c, why);
    parcel_free(&c);
    return ok;
}

bool saving_deliver(depot *d, pass *p, const results *out, int threads, failure *why) {
    size_t *indices = malloc((p->count + 1) * sizeof *indices), count = 0;
    bool ok = indices || NO_MEMORY(why);
    for (size_t i = 0; ok && i <= p->count; i++) {
        if (i < p->count && p->attempts[i].next.steps == 0 && !p->attempts[i].delivered) {
            p->attempts[i].delivered = true;
            indices[count++] = p->points[i].index;
        } else if (count > 0) {
            const results run = results_from(out, p->recipe, i - count);
            ok = d->deliver(d, indices, count, &run, threads, why);
            count = 0;
        }
    }
    free(indices);
    return ok;
}
