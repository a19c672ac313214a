#include "analysis/entropy.h"

#include "base/portable.h"

double entropy_of_box(const int32_t *labels, size_t rows, size_t columns, size_t stride) {
    int32_t seen[BOX_SIDE * BOX_SIDE];
    size_t counts[BOX_SIDE * BOX_SIDE] = {0}, kinds = 0;
    for (size_t cell = 0; cell < rows * columns; cell++) {
        size_t kind = 0;
        seen[kinds] = labels[cell / columns * stride + cell % columns];
        while (seen[kind] != seen[kinds])
            kind++;
        counts[kind]++;
        kinds += kind == kinds;
    }
    double entropy = 0;
    for (size_t kind = 0; kind < kinds; kind++) {
        const double share = (double)counts[kind] / (double)(rows * columns);
        entropy -= share * same_log(share);
    }
    return entropy;
}
