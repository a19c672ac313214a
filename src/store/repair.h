/* Mends all of a partial file but its points, whose checksums speak for them. That structure
 * follows from the settings alone, so it is laid out afresh and copied in. This also undoes a
 * completion that a kill or a full disk has cut off, which leaves HDF5's part unreadable. */
#pragma once

#include "store/partial.h"

/* Sets `*mended`, and then the offsets, if the file was laid out for these settings by this
 * version of HDF5. Either the offsets that it has so far or the stamp within it can show that.
 * `scratch` is a path to work in. Gives 0 or an errno. */
int repair_structure(partial_file *f, const char *scratch, bool *mended);
