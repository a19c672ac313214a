/* A point in the middle of its run, as bytes. They are the rows of its lane, which are the same on
 * every backend, so any backend can go on from them. A record is a head, and may go on with a tail:
 * the closing rows. */
#ifndef DUFFING_RUN_CHECKPOINT_H
#define DUFFING_RUN_CHECKPOINT_H

#include "run/lane.h"
#include "store/seats.h"

typedef struct {
    uint64_t check; /* of all that follows */
    uint64_t index;
    int64_t window; /* windows done */
    int32_t steps;
    int16_t overflows, has_tail;
} checkpoint_header;

seating checkpoint_seating(const recipe *r);

static inline size_t checkpoint_cells(seating s, bool has_tail) {
    return 1 + (has_tail ? s.tail_cells : 0);
}

void checkpoint_write(lane l, seating s, checkpoint_header header, void *to);

/* False if the bytes are torn, or are not this point's. */
bool checkpoint_inspect(const void *from, seating s, size_t index, checkpoint_header *header);

void checkpoint_restore(lane l, seating s, const void *from);

#endif
