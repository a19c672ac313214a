/* HDF5 completes a file in place, and a kill or a full disk in the middle of that leaves it
 * unreadable. So everything but the points' entries is first copied aside, to be put back. Both
 * functions give 0 or an errno. */
#ifndef DUFFING_STORE_UNDO_H
#define DUFFING_STORE_UNDO_H

#include "store/partial.h"

/* The copy goes into the state file, whose checkpoints must no longer be needed. */
int undo_prepare(const partial_file *of);

/* Puts the copy back and removes it, if there is a whole one from a run with this stamp. Needs no
 * offsets. */
int undo_apply(const partial_file *of);

#endif
