/* A store that keeps each column in one block of memory. It has no checkpoints. */
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#include "store/store.h"

/* A column has room for doubles, but holds its own type until the end. */
typedef struct {
    store store;
    sink sink;
    const plan *plan;
    void *data[MAX_COLUMNS];
} memory;

static char *entry_of(sink *d, column_id id, size_t index) {
    const memory *m = (memory *)((char *)d - offsetof(memory, sink));
    return (char *)m->data[id] + index * sink_entry_bytes(d, id);
}

static bool put(sink *self, column_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    const size_t size = sink_entry_bytes(self, id);
    (void)why;
    for (size_t i = 0; i < count; i++)
        memcpy(entry_of(self, id, indices[i]), (const char *)from + i * size, size);
    return true;
}

static bool get(sink *self, column_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    const size_t size = sink_entry_bytes(self, id);
    (void)why;
    for (size_t i = 0; i < count; i++)
        memcpy((char *)to + i * size, entry_of(self, id, indices[i]), size);
    return true;
}

static bool deliver(sink *self, const size_t *indices, size_t count, const results *from,
                    int threads, failure *why) {
    enum { PIECE = 512 };
#pragma omp parallel for num_threads(threads) if (count > PIECE)
    for (size_t first = 0; first < count; first += PIECE) {
        const results part = results_from(from, first);
        for (column_id id = 0; id < self->columns->count; id++)
            if (part.data[id])
                put(self, id, indices + first, size_min(PIECE, count - first), part.data[id], why);
    }
    return true;
}

static sink *start(store *self, failure *why) {
    memory *m = (memory *)self;
    const plan *p = m->plan;
    for (column_id id = 0; id < p->columns.count; id++)
        if (plan_width(p, id) > 0 && p->columns.at[id].source != SOURCE_TABLE &&
            !(m->data[id] = allocated(malloc(p->points * plan_width(p, id) * sizeof(double)), why)))
            return NULL;
    memset(m->data[COLUMN_STATUS], STATUS_PENDING, p->points);
    m->sink = (sink){.columns = &p->columns,
                     .processes = 1,
                     .chains = plan_chains(p),
                     .claim = sink_claim,
                     .deliver = deliver,
                     .put = put,
                     .get = get};
    return &m->sink;
}

static bool settle(store *self, double *seconds, failure *why) {
    (void)self, (void)why;
    *seconds = 0;
    return true;
}

/* From the end, so that nothing is overwritten before it is read. */
static void widen(char *data, element_type type, size_t count) {
    for (size_t i = count; type != TYPE_DOUBLE && i-- > 0;) {
        const double x = type == TYPE_INT32 ? ((int32_t *)data)[i] : ((int8_t *)data)[i];
        memcpy(data + i * sizeof x, &x, sizeof x);
    }
}

static double *tabulate(const plan *p, column_id id, const attractor_list *found) {
    double *table = malloc(found->slice_count * plan_width(p, id) * sizeof *table), *to = table;
    for (size_t slice = 0; table && slice < found->slice_count; slice++)
        to = results_tabulate(found, id, slice, p->columns.extents[EXTENT_ATTRACTOR], to);
    return table;
}

static arrays *finish(store *self, const char *backend, const attractor_list *found, failure *why) {
    memory *m = (memory *)self;
    const plan *p = m->plan;
    bool ok = true;
    for (column_id id = 0; ok && id < p->columns.count; id++)
        if (m->data[id])
            widen(m->data[id], p->columns.at[id].type, p->points * plan_width(p, id));
        else if (plan_width(p, id) > 0)
            ok = (m->data[id] = tabulate(p, id, found)) || NO_MEMORY(why);
    return ok ? arrays_adopt(p, backend, m->data, why) : NULL;
}

static void close_memory(store *self, failure *why) {
    (void)why;
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        free(((memory *)self)->data[id]);
    free(self);
}

/* Linux grants more memory than it has, and kills the process that uses it. */
static bool check_room(const plan *p, failure *why) {
    struct sysinfo machine;
    double bytes = 0;
    for (column_id id = 0; id < p->columns.count; id++)
        if (column_is_by_point(&p->columns.at[id]))
            bytes += (double)p->points * (double)plan_width(p, id) * sizeof(double);
    const double room = sysinfo(&machine) == 0
                            ? (double)(machine.totalram + machine.totalswap) * machine.mem_unit
                            : bytes;
    return bytes <= room ||
           FAIL(why, "the results need %s of memory, and the machine has %s; run to a file",
                text_bytes(bytes).text, text_bytes(room).text);
}

store *store_in_memory(const plan *p, const listener *to, failure *why) {
    (void)to;
    memory *m = check_room(p, why) ? allocated(malloc(sizeof *m), why) : NULL;
    if (m)
        *m = (memory){{.start = start, .settle = settle, .finish = finish, .close = close_memory},
                      .plan = p};
    return (store *)m;
}
