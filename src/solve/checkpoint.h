/* A point in the middle of its run, as bytes. They are the rows of its lane, which are the same on
 * every backend, so any backend can go on from them. A record is a head, and may go on with a tail:
 * the closing rows. */
#pragma once

#include "solve/lane.h"

/* A record is one cell for its head, and some more for its tail. */
typedef struct {
    size_t cell_bytes; /* 0 where no checkpoints are kept */
    size_t tail_cells;
} checkpoint_format;

typedef struct {
    uint64_t check; /* of all that follows */
    uint64_t index;
    int64_t window; /* windows done */
    int32_t steps;
    uint8_t overflows, cuts, method, has_tail;
} checkpoint_header;

checkpoint_format checkpoint_format_of(const run_spec *r);

static inline size_t checkpoint_cells(checkpoint_format s, bool has_tail) {
    return 1 + (has_tail ? s.tail_cells : 0);
}

/* A point has two copies, which are written in turn so that one is always whole. This numbers
 * their cells. */
static inline size_t checkpoint_cell(checkpoint_format s, size_t index, bool copy, size_t k) {
    return (2 * index + copy) * checkpoint_cells(s, true) + k;
}

void checkpoint_write(lane l, checkpoint_format s, checkpoint_header header, void *to);

/* False if the bytes are torn, or are not this point's. */
bool checkpoint_inspect(const void *from, checkpoint_format s, size_t index,
                        checkpoint_header *header);

void checkpoint_restore(lane l, checkpoint_format s, const void *from);
