/* Follows the attractors of a study of basins along a parameter. Each value numbers its own afresh,
 * so they are matched from one value to the next, by where they lie and by the starts they share.
 */
#pragma once

#include "plot/ruler.h"
#include "plot/subject.h"

enum { MOST_LINES = 256 };

typedef struct {
    double sum;       /* of its shares */
    uint64_t periods; /* bit p - 1 for each that it has, up to 64 */
    bool aperiodic, rests;
} line_of_attractors;

typedef struct {
    ruler ruler;
    size_t count; /* of lines; those beyond the most are left out */
    line_of_attractors lines[MOST_LINES];
    bool filled[MAX_BINS];
    float shares[MAX_BINS][MOST_LINES];
    float lost[MAX_BINS][KIND_COUNT]; /* starts that reach none: by flag, or at 0 for no flag */
} lineage;

/* Along the subject's axis `across`, with one value for each bin. NULL on failure; the caller frees
 * it. */
lineage *lineage_take(const canvas *c, const subject *s, failure *why);
