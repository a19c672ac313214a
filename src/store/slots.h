/* Where the checkpoints lie among the cells of the state file. A point under way has a slot, with
 * room for both copies. The heads of neighbouring slots lie side by side, and so are written in one
 * go; the tails are needed only near the end of a run. */
#pragma once

#include "plan/plan.h"
#include "solve/checkpoint.h"
#include "store/file_array.h"

/* The place in the file of a cell that checkpoint_cell has numbered. */
size_t slots_place(checkpoint_format s, const plan *p, size_t cell);

/* No point from this one on has a slot within that many bytes of cells. */
size_t slots_reach(checkpoint_format s, const plan *p, size_t bytes);

/* Gives back the disk space of the slots that these finished points were the last to use, where the
 * file system can. */
void slots_vacate(checkpoint_format s, file_array cells, const plan *p, const size_t *indices,
                  size_t count);
