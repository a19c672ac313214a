/* The sink of a rank other than 0. */
#include <pthread.h>

#include "base/array.h"
#include "mpi/wire.h"

static pthread_mutex_t line = PTHREAD_MUTEX_INITIALIZER;

static void ask(sink *self, request asked) {
    monitor *m = ((remote_sink *)self)->monitor;
    asked.expected = monitor_drain(m, STEPS_EXPECTED), asked.done = monitor_drain(m, STEPS_DONE);
    wire_send(0, TAG_REQUEST, &asked, sizeof asked);
}

static bool claim(sink *self, size_t *first, size_t *count, failure *why) {
    const request asked = {.kind = ASK_CLAIM, .count = *count};
    reply answer;
    pthread_mutex_lock(&line);
    ask(self, asked);
    wire_receive(0, TAG_REPLY, &answer, sizeof answer);
    pthread_mutex_unlock(&line);
    *first = answer.first, *count = answer.count;
    return answer.go_on || INTERRUPTED(why);
}

/* A delivery is seen through even if the run is stopping. */
static bool deliver(sink *self, const size_t *indices, size_t count, const results *from,
                    int threads, failure *why) {
    const size_t most = size_max(1, MESSAGE_BYTES / self->columns->solved_bytes);
    reply answer = {.go_on = true};
    (void)threads;
    for (size_t first = 0; first < count; first += most) {
        const request asked = {.kind = ASK_DELIVER, .count = size_min(most, count - first)};
        const results part = results_from(from, first);
        pthread_mutex_lock(&line);
        ask(self, asked);
        wire_send(0, TAG_INDICES, indices + first, asked.count * sizeof *indices);
        for (column_id id = 0; id < self->columns->count; id++)
            if (part.data[id])
                wire_send(0, TAG_ENTRIES, part.data[id], asked.count * sink_entry_bytes(self, id));
        wire_receive(0, TAG_REPLY, &answer, sizeof answer);
        pthread_mutex_unlock(&line);
    }
    return answer.go_on || INTERRUPTED(why);
}

/* Exactly one of `from` and `to` is given. */
static bool exchange(sink *self, column_id id, const size_t *indices, size_t count,
                     const char *from, char *to, failure *why) {
    const size_t size = sink_entry_bytes(self, id);
    const size_t most = size_max(1, MESSAGE_BYTES / size_max(size, sizeof *indices));
    reply answer = {.go_on = true};
    for (size_t first = 0; answer.go_on && first < count; first += most) {
        const request asked = {
            .kind = from ? ASK_PUT : ASK_GET, .id = id, .count = size_min(most, count - first)};
        pthread_mutex_lock(&line);
        ask(self, asked);
        wire_send(0, TAG_INDICES, indices + first, asked.count * sizeof *indices);
        if (from)
            wire_send(0, TAG_ENTRIES, from + first * size, asked.count * size);
        wire_receive(0, TAG_REPLY, &answer, sizeof answer);
        if (to && answer.go_on)
            wire_receive(0, TAG_ENTRIES, to + first * size, asked.count * size);
        pthread_mutex_unlock(&line);
    }
    return answer.go_on || INTERRUPTED(why);
}

static bool put(sink *self, column_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    return exchange(self, id, indices, count, from, NULL, why);
}

static bool get(sink *self, column_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    return exchange(self, id, indices, count, NULL, to, why);
}

remote_sink wire_connect(const column_list *columns, sink known, monitor *m) {
    known.columns = columns;
    known.claim = claim, known.deliver = deliver, known.put = put, known.get = get;
    return (remote_sink){known, m};
}

void wire_leave(double steps, const failure *why) {
    const request asked = {.kind = ASK_LEAVE, .steps = steps, .ok = !why};
    wire_send(0, TAG_REQUEST, &asked, sizeof asked);
    if (why)
        wire_send(0, TAG_ENTRIES, why, sizeof *why);
}
