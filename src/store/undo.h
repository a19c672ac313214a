/* HDF5 completes a file in place, and a kill or a full disk in the middle of that leaves it
 * unreadable. So everything but the points' entries is first copied aside, to be put back. */
#ifndef DUFFING_STORE_UNDO_H
#define DUFFING_STORE_UNDO_H

#include "store/journal.h"

/* The copy takes the place of the checkpoints, which must no longer be needed. Sets errno on
 * failure. */
bool undo_prepare(const journal_setup *of);

/* Puts the copy back and removes it, if there is a whole one from a run with this stamp. Needs no
 * offsets. Sets errno on failure. */
bool undo_apply(const journal_setup *of);

#endif
