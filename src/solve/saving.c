/* The solver's traffic with the sink. */
#include <stdlib.h>

#include "base/array.h"
#include "solve/checkpoint.h"
#include "solve/delaying.h"
#include "solve/pass.h"

enum { TRANSFER_BYTES = 4 << 20 };

/* Some checkpoints on their way. */
typedef struct {
    sink *sink;
    size_t whole;       /* the cells of a record with its tail */
    size_t count, room; /* cells; there is room for a whole number of pairs of whole records */
    size_t *cells;
    char *bytes;
} transfer;

static bool transfer_create(transfer *c, sink *d, failure *why) {
    const size_t whole = checkpoint_cells(d->format, true), size = d->format.cell_bytes;
    const size_t room = size_max(1, TRANSFER_BYTES / (2 * whole * size)) * 2 * whole;
    *c = (transfer){d, whole, 0, room, malloc(room * sizeof *c->cells), malloc(room * size)};
    return (c->cells && c->bytes) || NO_MEMORY(why);
}

static void transfer_free(transfer *c) {
    free(c->cells);
    free(c->bytes);
}

/* Returns where the record goes. */
static char *transfer_add(transfer *c, size_t index, bool copy, size_t cells) {
    const sink *d = c->sink;
    for (size_t k = 0; k < cells; k++)
        c->cells[c->count++] = checkpoint_cell(d->format, index, copy, k);
    return c->bytes + (c->count - cells) * d->format.cell_bytes;
}

static bool transfer_fetch(transfer *c, failure *why) {
    const size_t count = c->count;
    c->count = 0;
    return c->sink->get(c->sink, CHECKPOINTS, c->cells, count, c->bytes, why);
}

static bool transfer_send(transfer *c, failure *why) {
    const size_t count = c->count;
    c->count = 0;
    return count == 0 || c->sink->put(c->sink, CHECKPOINTS, c->cells, count, c->bytes, why);
}

/* In a transfer of whole records. */
static const char *transfer_record(const transfer *c, size_t k) {
    return c->bytes + k * c->whole * c->sink->format.cell_bytes;
}

static void adopt_if_newer(attempt *a, checkpoint_format s, const char *record, bool copy) {
    checkpoint_header h;
    if (!checkpoint_inspect(record, s, a->next.point->index, &h))
        return;
    const method *by = &methods[h.method];
    if (by != a->next.method       ? by < a->next.method
        : h.steps != a->next.steps ? h.steps < a->next.steps
        : h.cuts != a->next.cuts   ? h.cuts > a->next.cuts
                                   : h.window <= a->window)
        return;
    a->next.method = by, a->next.steps = h.steps, a->window = a->saved = h.window;
    a->next.cuts = h.cuts, a->overflows = h.overflows, a->copy = copy;
}

bool saving_find_checkpoints(sink *d, pass *p, failure *why) {
    transfer c;
    bool ok = transfer_create(&c, d, why);
    const size_t most = c.room / (2 * c.whole);
    for (size_t first = 0; ok && first < p->count; first += most) {
        const size_t count = size_min(most, p->count - first);
        if (points_at(p->points, first)->index >= d->checkpointed) /* the indices rise */
            break;
        for (size_t k = 0; k < 2 * count; k++)
            transfer_add(&c, points_at(p->points, first + k / 2)->index, k % 2, c.whole);
        ok = transfer_fetch(&c, why);
        for (size_t k = 0; ok && k < 2 * count; k++)
            adopt_if_newer(&p->attempts[first + k / 2], d->format, transfer_record(&c, k), k % 2);
    }
    for (attempt *a = p->attempts; a < p->attempts + p->count; a++)
        a->next.ring = delaying_ring(p->whole, &a->next);
    transfer_free(&c);
    return ok;
}

bool saving_restore(sink *d, pass *p, failure *why) {
    transfer c;
    bool ok = transfer_create(&c, d, why);
    const size_t most = c.room / c.whole;
    for (size_t first = 0; ok && first < pass_lanes(p); first += most) {
        const size_t count = size_min(most, pass_lanes(p) - first), *owner = p->owner + first;
        for (size_t k = 0; k < count; k++)
            transfer_add(&c, points_at(p->points, owner[k])->index, p->attempts[owner[k]].copy,
                         c.whole);
        ok = transfer_fetch(&c, why);
        for (size_t k = 0; ok && k < count; k++) {
            checkpoint_header h;
            ok = checkpoint_inspect(transfer_record(&c, k), d->format,
                                    points_at(p->points, owner[k])->index, &h) ||
                 FAIL(why, "a checkpoint has changed under the run");
            checkpoint_restore(pass_lane(p, first + k), d->format, transfer_record(&c, k));
        }
    }
    transfer_free(&c);
    return ok;
}

bool saving_checkpoint(sink *d, pass *p, long long window, failure *why) {
    const size_t first_closing = (size_t)batch_first_closing(&p->batch, window) * p->width;
    transfer c;
    bool ok = transfer_create(&c, d, why);
    for (size_t k = 0; ok && k < pass_lanes(p); k++) {
        attempt *a = &p->attempts[p->owner[k]];
        if (pass_is_spare(p, k) ||
            a->saved >= window_in_run(p->part, batch_windows(&p->batch, a->next.steps)))
            continue;
        const checkpoint_header h = {.index = a->next.point->index,
                                     .window = window_in_run(p->part, window),
                                     .steps = a->next.steps,
                                     .overflows = (uint8_t)a->overflows,
                                     .cuts = (uint8_t)a->next.cuts,
                                     .method = (uint8_t)(a->next.method - methods),
                                     .has_tail = k >= first_closing};
        a->copy = !a->copy, a->saved = h.window;
        checkpoint_write(
            pass_lane(p, k), d->format, h,
            transfer_add(&c, h.index, a->copy, checkpoint_cells(d->format, h.has_tail)));
        if (c.count + c.whole > c.room)
            ok = transfer_send(&c, why);
    }
    ok = ok && transfer_send(&c, why);
    transfer_free(&c);
    return ok;
}

bool saving_deliver(sink *d, pass *p, const results *out, int threads, failure *why) {
    size_t *indices = malloc((p->count + 1) * sizeof *indices), count = 0;
    bool ok = indices || NO_MEMORY(why);
    for (size_t i = 0; ok && i <= p->count; i++) {
        if (i < p->count && p->attempts[i].next.steps == 0 && !p->attempts[i].delivered) {
            p->attempts[i].delivered = true;
            indices[count++] = points_at(p->points, i)->index;
        } else if (count > 0) {
            const results run = results_from(out, i - count);
            ok = d->deliver(d, indices, count, &run, threads, why);
            count = 0;
        }
    }
    free(indices);
    return ok;
}
