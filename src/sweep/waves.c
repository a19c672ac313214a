#include "sweep/waves.h"

#include <stdlib.h>

#include "base/portable.h"

/* After `half` half steps. The second half of a period is exactly the first with its sign turned,
 * so mirror-image orbits stay mirror images. */
static void wave_at(int half, int steps, double *sine, double *cosine) {
    half = (half + 2 * steps) % (2 * steps);
    same_sincos((half % steps) / (2.0 * steps), sine, cosine);
    if (half >= steps)
        *sine = -*sine, *cosine = -*cosine;
}

int waves_find(wave_tables *w, int steps) {
    for (int i = 0; i < w->known_count; i++)
        if (w->known[i].steps == steps)
            return w->known[i].table;
    if (w->known_count == MAX_TABLES)
        return -1;
    const size_t stride = (size_t)steps + WAVE_MARGIN, count = w->entry_count + WAVE_COUNT * stride;
    wave_entry *grown = realloc(w->entries, count * sizeof *grown);
    if (!grown)
        return -1;
    const int table = (int)w->entry_count + 1;
    wave_entry *sines = grown + table + WAVE_SIN * stride;
    wave_entry *cosines = grown + table + WAVE_COS * stride;
    for (int k = -1; k <= steps; k++) {
        wave_at(2 * k + 1, steps, &sines[k].mid, &cosines[k].mid);
        wave_at(2 * k + 2, steps, &sines[k].end, &cosines[k].end);
    }
    w->entries = grown, w->entry_count = count;
    w->known[w->known_count++] = (job_group){steps, table};
    return table;
}

void waves_free(wave_tables *w) {
    free(w->entries);
    *w = (wave_tables){0};
}
