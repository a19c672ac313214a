#include "solve/waves.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"

enum { MAX_NODES_IN_STEP = 16 };

/* The shares of a step at which the method takes the force. */
static void node_times(const method *m, double *times) {
    double time = 0;
    for (int k = 0; k < m->nodes - 1; k++)
        times[k] = time += m->drifts[k < m->distinct ? k : m->nodes - 1 - k];
    times[m->nodes - 1] = 1;
}

/* At `part` steps past step k. The second half of a period is worked out from the first, so that
 * mirror-image orbits stay exact mirror images. */
static double wave_at(const wave *w, int steps, int k, double part) {
    if (w->shape == WAVE_OF_PHASE)
        return (k + part) / steps;
    const double whole = floor(part), halves = floor(2 * (k + whole) / steps);
    const double within = (k + whole - halves * steps / 2 + (part - whole)) / steps;
    const double half_turns = w->harmonic * halves;
    double sine = 0, cosine = 0;
    same_sincos(w->harmonic * within + (half_turns - floor(half_turns)) / 2, &sine, &cosine);
    const double value = w->shape == WAVE_OF_SINE ? sine : cosine;
    return fmod(floor(half_turns), 2) == 0 ? value : -value;
}

/* `length` is that of the table's steps: 1 or 2. */
static void fill_table(const wave_tables *w, const wave *of, int steps, int length, size_t pitch,
                       size_t first) {
    double times[MAX_NODES_IN_STEP] = {0};
    const size_t nodes = (size_t)w->method->nodes;
    node_times(w->method, times);
    for (int k = -1; k <= steps; k++, first += pitch)
        for (size_t node = 0; node < pitch; node++) {
            const double value = node < nodes ? wave_at(of, steps, k, length * times[node]) : 0;
            if (w->precision == PRECISION_SINGLE)
                ((float *)w->entries)[first + node] = (float)value;
            else
                ((double *)w->entries)[first + node] = value;
        }
}

int waves_find(wave_tables *w, int steps) {
    for (int i = 0; i < w->known_count; i++)
        if (w->known[i].steps == steps)
            return w->known[i].table;
    const size_t pitch = (size_t)w->method->pitch;
    const size_t entry = pitch * scalar_size(w->precision), length = (size_t)steps + TABLE_MARGIN;
    const size_t tables = (size_t)w->wave_count * TABLES_PER_WAVE, first = w->bytes / entry;
    const size_t bytes = w->bytes + tables * length * entry;
    void *grown = w->known_count < MAX_TABLES ? realloc(w->entries, bytes + entry) : NULL;
    if (!grown)
        return -1;
    w->entries = grown, w->bytes = bytes;
    for (size_t t = 0; t < tables; t++)
        fill_table(w, &w->waves[t / TABLES_PER_WAVE], steps, 1 + (int)(t % TABLES_PER_WAVE), pitch,
                   (first + t * length) * pitch);
    w->known[w->known_count++] = (job_group){steps, (int)first + 1};
    return (int)first + 1;
}

void waves_free(wave_tables *w) {
    free(w->entries);
    *w = (wave_tables){0};
}
