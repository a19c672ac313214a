/* Where the checkpoints lie among the cells of the state file.
 *
 * A point under way has a seat with two slots, which are written in turn so that one is always
 * whole. A slot is one cell for the head of a checkpoint, and some more for its tail, which is
 * needed only near the end of a run. The heads of neighbouring seats lie side by side, and so are
 * written in one go. */
#ifndef DUFFING_STORE_SEATS_H
#define DUFFING_STORE_SEATS_H

#include "store/shelf.h"
#include "sweep/plan.h"

typedef struct {
    size_t cell_bytes;
    size_t tail_cells;
} seating;

/* The links of a chain take turns in two seats: a link's checkpoints are still needed for a moment
 * after the next has begun. */
size_t seat_of(const plan *p, size_t index);

/* Lists the head's cell, and then the first `count` - 1 of the tail. */
void seat_cells(seating s, size_t seat, bool slot, size_t count, size_t *cells);

/* No seat from this one on reaches into that many bytes of cells. */
size_t seats_within(seating s, size_t bytes);

/* Gives back the disk space of the seats that these finished points were the last to use, where the
 * file system can. */
void seats_vacate(seating s, shelf cells, const plan *p, const size_t *indices, size_t count);

#endif
