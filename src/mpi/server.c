/* Rank 0's side of the wire. */
#include <stdlib.h>

#include "base/array.h"
#include "base/timer.h"
#include "mpi/wire.h"

typedef struct {
    sink *sink;
    monitor *monitor;
    size_t *indices;
    char *entries;
    size_t index_room, entry_room;
    int present; /* ranks that have not left */
    bool ok;
    failure *why;
} server;

static void note_failure(server *s, const failure *why) {
    failure_gather(&s->ok, s->why, why);
    monitor_stop(s->monitor);
}

static void see_off(server *s, int rank, const request *asked) {
    failure why;
    s->present--;
    monitor_add(s->monitor, STEPS_TAKEN, asked->steps);
    if (asked->ok)
        return;
    wire_receive(rank, TAG_ENTRIES, &why, sizeof why);
    if (why.code != DUFFING_INTERRUPTED)
        failure_prefix(&why, "rank %d: ", rank);
    note_failure(s, &why);
}

static void receive_indices(server *s, int rank, size_t count, size_t entry_bytes) {
    if (!ARRAY_RESERVE(s->indices, s->index_room, count) ||
        !ARRAY_RESERVE(s->entries, s->entry_room, count * entry_bytes))
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); /* the message cannot be declined */
    wire_receive(rank, TAG_INDICES, s->indices, count * sizeof *s->indices);
}

/* Even after a stop, what a rank has finished is still taken in. */
static bool take_delivery(server *s, int rank, size_t count, failure *why) {
    const column_list *columns = s->sink->columns;
    results taken = {.columns = columns};
    receive_indices(s, rank, count, columns->solved_bytes);
    char *next = s->entries;
    for (column_id id = 0; id < columns->count; id++) {
        const size_t bytes = count * column_solved_bytes(&columns->at[id]);
        if (bytes > 0)
            wire_receive(rank, TAG_ENTRIES, taken.data[id] = next, bytes);
        next += bytes;
    }
    return s->sink->deliver(s->sink, s->indices, count, &taken, 1, why);
}

static void answer(server *s, int rank, const request *asked) {
    sink *d = s->sink;
    const size_t size = sink_entry_bytes(d, asked->id);
    reply out = {.count = asked->count};
    failure why;
    bool ok = false;
    if (asked->kind == ASK_CLAIM) {
        ok = d->claim(d, &out.first, &out.count, &why);
    } else if (asked->kind == ASK_DELIVER) {
        ok = take_delivery(s, rank, asked->count, &why);
    } else if (asked->kind == ASK_PUT) {
        receive_indices(s, rank, asked->count, size);
        wire_receive(rank, TAG_ENTRIES, s->entries, asked->count * size);
        ok = d->put(d, asked->id, s->indices, asked->count, s->entries, &why);
    } else {
        receive_indices(s, rank, asked->count, size);
        ok = d->get(d, asked->id, s->indices, asked->count, s->entries, &why);
    }
    if (!ok)
        note_failure(s, &why);
    out.go_on = !monitor_stopped(s->monitor);
    wire_send(rank, TAG_REPLY, &out, sizeof out);
    if (asked->kind == ASK_GET && out.go_on)
        wire_send(rank, TAG_ENTRIES, s->entries, asked->count * size);
}

bool wire_serve(sink *d, monitor *m, failure *why) {
    const double began = timer_now();
    server s = {.sink = d, .monitor = m, .present = d->processes - 1, .ok = true, .why = why};
    while (s.present > 0) {
        const int rank = wire_await(MPI_ANY_SOURCE, TAG_REQUEST);
        request asked;
        wire_receive(rank, TAG_REQUEST, &asked, sizeof asked);
        monitor_add(m, STEPS_EXPECTED, asked.expected);
        monitor_add(m, STEPS_DONE, asked.done);
        if (asked.kind == ASK_LEAVE)
            see_off(&s, rank, &asked);
        else
            answer(&s, rank, &asked);
    }
    if (d->processes > 1)
        monitor_note_kernels(m, began, timer_now());
    free(s.indices);
    free(s.entries);
    return s.ok;
}
