#include "bench/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

const char *const device_names[DEVICE_COUNT] = {"cpu", "gpu", "opencl"};

static const struct {
    const char *name, *title;
} tables[TABLE_COUNT] = {
    [TABLE_STAGES] = {"stages", "One sweep, stage by stage: omega 0.1 to 3, twin only, 256 steps"},
    [TABLE_MODES] = {"modes", "Modes and precisions; the speed-up is over doubles"},
    [TABLE_THREADS] = {"threads", "Threads: twin only, 256 steps"},
    [TABLE_SIZES] = {"sizes", "Sweep size: twin only, 256 steps; transfers include the host's "
                              "packing"},
    [TABLE_CROSSOVER] = {"crossover", "The smallest such sweep for the GPU"},
    [TABLE_MATMUL] = {"matmul", "Batched matmul of n x n doubles; a, b and c count once each"},
    [TABLE_WORKLOADS] = {"workloads",
                         "Adaptive steps, events and stiffness: typed equations, orbits only"},
    [TABLE_OPENCL] = {"opencl", "OpenCL; the speed-up is over CUDA, where that takes part"},
};

typedef enum { AS_WHOLE, AS_DURATION, AS_RATE, AS_DECIMAL, AS_PERCENT } notation;

static const struct {
    const char *name, *heading;
    notation shown;
} columns[FIELD_COUNT] = {
    [FIELD_THREADS] = {"threads", "threads", AS_WHOLE},
    [FIELD_N] = {"n", "n", AS_WHOLE},
    [FIELD_POINTS] = {"points", "points", AS_WHOLE},
    [FIELD_PERIODS] = {"periods", "periods", AS_WHOLE},
    [FIELD_SECONDS] = {"kernel_seconds", "kernels", AS_DURATION},
    [FIELD_WITH_TRANSFERS] = {"seconds_with_transfers", "+ transfers", AS_DURATION},
    [FIELD_WITH_START_UP] = {"seconds_with_start_up", "+ start-up", AS_DURATION},
    [FIELD_STEP_RATE] = {"steps_per_second", "steps/s", AS_RATE},
    [FIELD_GIGABYTES] = {"gb_per_second", "GB/s", AS_DECIMAL},
    [FIELD_GIGAFLOPS] = {"gflop_per_second", "GFLOP/s", AS_DECIMAL},
    [FIELD_SPEED_UP] = {"speed_up", "speed-up", AS_DECIMAL},
    [FIELD_EFFICIENCY] = {"parallel_efficiency", "efficiency", AS_PERCENT},
    [FIELD_PEAK] = {"peak_fma_per_second", "FMA peak", AS_RATE},
    [FIELD_OF_PEAK] = {"share_of_peak", "of peak", AS_PERCENT},
    [FIELD_OF_COPY] = {"share_of_copy", "of copy", AS_PERCENT},
    [FIELD_POINT_RATE] = {"points_per_second", "points/s", AS_RATE},
};

bool sheet_add(sheet *s, sheet_row row, failure *why) {
    if (!ARRAY_RESERVE(s->rows, s->room, s->count + 1))
        return NO_MEMORY(why);
    s->rows[s->count++] = row;
    return true;
}

void sheet_free(sheet *s) {
    free(s->rows);
    *s = (sheet){0};
}

bool sheet_next(const sheet *s, table_id table, const sheet_row **row) {
    for (size_t i = *row ? (size_t)(*row - s->rows) + 1 : 0; i < s->count; i++)
        if (s->rows[i].table == table) {
            *row = &s->rows[i];
            return true;
        }
    return false;
}

const sheet_row *sheet_first(const sheet *s, table_id table) {
    const sheet_row *row = NULL;
    sheet_next(s, table, &row);
    return row;
}

static short_text cell(field_id column, double x) {
    short_text out = {""};
    const notation shown = columns[column].shown;
    if (x == 0)
        return out;
    if (isinf(x))
        return (short_text){"none"};
    if (shown == AS_DURATION)
        return text_duration(x);
    if (shown == AS_RATE)
        snprintf(out.text, sizeof out.text, "%.2e", x);
    else if (shown == AS_PERCENT)
        snprintf(out.text, sizeof out.text, "%.1f%%", 100 * x);
    else
        snprintf(out.text, sizeof out.text, "%.*f", shown == AS_WHOLE ? 0 : (x < 10) + (x < 100),
                 x);
    return out;
}

typedef struct {
    int device, stage;
    int column[FIELD_COUNT]; /* 0 for one that the table leaves empty */
} widths;

static widths fit(const sheet *s, table_id table) {
    widths w = {0};
    for (const sheet_row *row = NULL; sheet_next(s, table, &row);) {
        w.device = (int)size_max((size_t)w.device, strlen(device_names[row->device]));
        w.stage = (int)size_max((size_t)w.stage, strlen(row->stage));
        for (field_id c = 0; c < FIELD_COUNT; c++) {
            const size_t least = size_max((size_t)w.column[c], strlen(columns[c].heading));
            if (row->value[c] != 0)
                w.column[c] = (int)size_max(least, strlen(cell(c, row->value[c]).text));
        }
    }
    return w;
}

/* The headings if `row` is NULL. */
static void print_line(const widths *w, const sheet_row *row, FILE *out) {
    phrase line = {0};
    phrase_add(&line, "  %*s  %-*s", w->device, row ? device_names[row->device] : "", w->stage,
               row ? row->stage : "");
    for (field_id c = 0; c < FIELD_COUNT; c++)
        if (w->column[c] > 0)
            phrase_add(&line, "  %*s", w->column[c],
                       row ? cell(c, row->value[c]).text : columns[c].heading);
    text_trim(line.text); /* for its end */
    fprintf(out, "%s\n", line.text);
}

void sheet_print_table(const sheet *s, table_id table, FILE *out) {
    if (!sheet_first(s, table))
        return;
    const widths w = fit(s, table);
    fprintf(out, "\n%s\n", tables[table].title);
    print_line(&w, NULL, out);
    for (const sheet_row *row = NULL; sheet_next(s, table, &row);)
        print_line(&w, row, out);
}

void sheet_print_csv(const sheet *s, FILE *out) {
    fputs("table,device,hardware,stage", out);
    for (field_id c = 0; c < FIELD_COUNT; c++)
        fprintf(out, ",%s", columns[c].name);
    for (size_t i = 0; i < s->count; i++) {
        const sheet_row *row = &s->rows[i];
        fprintf(out, "\n%s,%s,\"%s\",\"%s\"", tables[row->table].name, device_names[row->device],
                s->hardware[row->device], row->stage);
        for (field_id c = 0; c < FIELD_COUNT; c++) {
            fputc(',', out);
            if (row->value[c] != 0)
                fprintf(out, "%.*g", columns[c].shown == AS_WHOLE ? 15 : 5, row->value[c]);
        }
    }
    fputc('\n', out);
}
