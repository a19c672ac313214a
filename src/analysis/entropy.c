#include "analysis/entropy.h"

#include "analysis/limit_sets.h"
#include "base/portable.h"

double entropy_of_box(const int32_t *labels, size_t cells) {
    uint32_t counts[MAX_ATTRACTORS + 1] = {0};
    int32_t highest = NO_ATTRACTOR;
    for (size_t cell = 0; cell < cells; cell++) {
        counts[labels[cell] - NO_ATTRACTOR]++;
        highest = labels[cell] > highest ? labels[cell] : highest;
    }
    double entropy = 0;
    for (int32_t label = NO_ATTRACTOR; label <= highest; label++) {
        const double share = counts[label - NO_ATTRACTOR] / (double)cells;
        entropy -= share > 0 ? share * same_log(share) : 0;
    }
    return entropy;
}
