/* A point in the middle of its run, as bytes. They are the rows of its lane, which are the same on
 * every backend, so any backend can go on from them. */
#ifndef DUFFING_RUN_CHECKPOINT_H
#define DUFFING_RUN_CHECKPOINT_H

#include "run/lane.h"

typedef struct {
    uint64_t check; /* of all that follows */
    uint64_t index;
    int64_t window; /* windows done */
    int32_t steps, overflows;
} checkpoint_header;

size_t checkpoint_bytes(const recipe *r);

void checkpoint_write(lane l, checkpoint_header header, void *to);

/* False if the bytes are torn, or are not this point's. */
bool checkpoint_inspect(const void *from, size_t bytes, size_t index, checkpoint_header *header);

void checkpoint_restore(lane l, const void *from);

#endif
