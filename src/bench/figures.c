#include "bench/figures.h"

#include <stdlib.h>
#include <string.h>

#include "bench/matrices.h"
#include "plot/gnuplot.h"
#include "plot/palette.h"
#include "plot/scale.h"

static const ink device_inks[DEVICE_COUNT] = {INK_MAIN, INK_ACCENT, INK_ACCENT};

static span span_of(const sheet *s, table_id table, field_id column) {
    span range = EMPTY_SPAN;
    for (const sheet_row *row = NULL; sheet_next(s, table, &row);)
        if (row->value[column] > 0)
            span_add(&range, row->value[column]);
    return range;
}

static void set_log_scale(canvas *c, const char *name, span range, const char *label) {
    scale_set(c, name, (scale){{range.low / 1.6, range.high * 1.6}, label, 6, SCALE_LOGARITHMIC});
}

/* A bar for each row, the first on top, with its figures at its end. */
static void draw_bars(canvas *c, const sheet *s, table_id table) {
    const span rates = span_of(s, table, FIELD_STEP_RATE);
    const double left = pow(10, floor(log10(rates.low / 1.5)));
    const double right = fmax(rates.high * pow(rates.high / left, 0.75), 500 * left);
    double y = 0;
    canvas_panel(c, (box){c->medium->text ? 0.3 : 0.22, PAGE_RIGHT, PAGE_BOTTOM, 0.87});
    scale_set(c, "x", (scale){{left, right}, "steps per second", 6, SCALE_LOGARITHMIC});
    canvas_say(c, "set ytics scale 0 ('' 0)\n");
    for (const sheet_row *row = NULL; sheet_next(s, table, &row);) {
        phrase name = {0}, figures = {0};
        phrase_add(&name, "%s: %s", row->device == DEVICE_GPU ? "GPU" : "CPU", row->stage);
        const double speed_up = row->value[FIELD_SPEED_UP];
        if (speed_up != 1)
            phrase_add(&figures, "%.*f times, ", speed_up < 10, speed_up);
        phrase_add(&figures, "%.*f%% of the FMA peak", row->value[FIELD_OF_PEAK] < 0.1,
                   100 * row->value[FIELD_OF_PEAK]);
        canvas_quote(c, "set ytics add (", name.text, "");
        canvas_say(c, " %g)\n", --y);
        canvas_quote(c, "set label", c->medium->text ? "" : figures.text, "");
        canvas_say(c, " at %g,%g offset 0.7,0\n", row->value[FIELD_STEP_RATE], y);
    }
    canvas_say(c, "set yrange [%g:-0.4]\n", y - 0.6);
    y = 0;
    for (const sheet_row *row = NULL; sheet_next(s, table, &row);) {
        y--;
        if (c->medium->text) {
            CANVAS_ROW(c, left, y);
            CANVAS_ROW(c, row->value[FIELD_STEP_RATE], y);
        } else {
            CANVAS_ROW(c, left, row->value[FIELD_STEP_RATE], y - 0.3, y + 0.3);
        }
        canvas_draw(c, c->medium->text ? PEN_LINE : PEN_BLOCKS, device_inks[row->device], NULL);
    }
    canvas_end_panel(c);
}

static void draw_stages(canvas *c, const sheet *s) {
    draw_bars(c, s, TABLE_STAGES);
}

static void draw_modes(canvas *c, const sheet *s) {
    draw_bars(c, s, TABLE_MODES);
}

/* Some rows of a table, as a line through marks. */
typedef struct {
    const char *title;
    table_id table;
    device_id device;
    const char *stage; /* NULL for any */
    field_id x, y;
    ink colour;
} curve;

/* A time is shown as the throughput that follows from it, and a peak as a multiple of the first. */
static double height(const sheet *s, const sheet_row *row, field_id y) {
    if (row->table == TABLE_SIZES)
        return row->value[FIELD_STEP_RATE] * row->value[FIELD_SECONDS] / row->value[y];
    return row->value[y] / (y == FIELD_PEAK ? sheet_first(s, row->table)->value[y] : 1);
}

static bool next_on(const sheet *s, const curve *k, const sheet_row **row) {
    while (sheet_next(s, k->table, row))
        if ((*row)->device == k->device && (!k->stage || strcmp((*row)->stage, k->stage) == 0))
            return true;
    return false;
}

/* Text has no colours to tell lines apart, so there each curve is a row of its own sign. */
static void type_curve(canvas *c, const sheet *s, const curve *k) {
    const char *title = k->title;
    for (const sheet_row *row = NULL; next_on(s, k, &row); title = "") {
        if (!isfinite(height(s, row, k->y)))
            continue;
        canvas_layer(c);
        canvas_say(c, "'+' using (%g):(%g) with points pt '%c'", row->value[k->x],
                   height(s, row, k->y), INK_GLYPH(k->colour));
        canvas_quote(c, " title", title, "");
    }
}

static void draw_curve(canvas *c, const sheet *s, curve k) {
    if (c->medium->text) {
        type_curve(c, s, &k);
        return;
    }
    for (int marks = 0; marks < 2; marks++) {
        for (const sheet_row *row = NULL; next_on(s, &k, &row);)
            CANVAS_ROW(c, row->value[k.x], height(s, row, k.y));
        canvas_draw(c, marks ? PEN_MARKS : PEN_LINE, k.colour, marks ? NULL : k.title);
    }
}

static void mark_crossovers(canvas *c, const sheet *s, span heights) {
    const sheet_row *row = sheet_first(s, TABLE_CROSSOVER); /* skipped, as it ignores start-up */
    for (int i = 0; sheet_next(s, TABLE_CROSSOVER, &row); i++) {
        CANVAS_ROW(c, row->value[FIELD_POINTS], heights.low / 1.6);
        CANVAS_ROW(c, row->value[FIELD_POINTS], heights.high * 1.6);
        canvas_draw(c, PEN_DASHES, i ? INK('|', 0x999999) : INK_BLACK,
                    i ? "auto switches" : "GPU overtakes");
    }
}

static void draw_sizes(canvas *c, const sheet *s) {
    static const struct {
        const char *title;
        device_id device;
        field_id time;
        ink colour;
    } lines[] = {{"CPU", DEVICE_CPU, FIELD_WITH_TRANSFERS, INK_MAIN},
                 {"GPU, kernels alone", DEVICE_GPU, FIELD_SECONDS, INK('k', 0xe69f00)},
                 {"with transfers", DEVICE_GPU, FIELD_WITH_TRANSFERS, INK_ACCENT},
                 {"with startup too", DEVICE_GPU, FIELD_WITH_START_UP, INK('s', 0x882255)}};
    span heights = span_of(s, TABLE_SIZES, FIELD_STEP_RATE);
    for (const sheet_row *row = NULL; sheet_next(s, TABLE_SIZES, &row);)
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            span_add(&heights, height(s, row, lines[i].time));
    heights.low = fmin(heights.low, heights.high / 200);
    phrase label = {0};
    phrase_add(&label, "points, of %.0f periods each", span_of(s, TABLE_SIZES, FIELD_PERIODS).low);
    canvas_panel(c, (box){0.1, 0.63, PAGE_BOTTOM, 0.87});
    set_log_scale(c, "x", span_of(s, TABLE_SIZES, FIELD_POINTS), label.text);
    set_log_scale(c, "y", heights, "steps per second");
    canvas_say(c, "set key bottom right Left reverse samplen 2 opaque\n");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        draw_curve(c, s,
                   (curve){lines[i].title, TABLE_SIZES, lines[i].device, NULL, FIELD_POINTS,
                           lines[i].time, lines[i].colour});
    mark_crossovers(c, s, heights);
    canvas_end_panel(c);
}

static void draw_scaling(canvas *c, const sheet *s) {
    const double most = span_of(s, TABLE_THREADS, FIELD_THREADS).high;
    const span range = {0, 1.1 * fmax(most, 2)};
    const int ticks = (int)fmin(range.high + 1, 5);
    draw_sizes(c, s);
    canvas_panel(c, (box){0.72, PAGE_RIGHT, PAGE_BOTTOM, 0.87});
    scale_set(c, "x", (scale){range, "CPU threads", ticks, SCALE_EVEN});
    scale_set(c, "y", (scale){range, "speedup", ticks, SCALE_EVEN});
    canvas_say(c, "set key top left Left reverse samplen 2\n");
    CANVAS_ROW(c, 0, 0);
    CANVAS_ROW(c, range.high, range.high);
    canvas_draw(c, PEN_DASHES, INK_BLACK, "ideal");
    draw_curve(c, s,
               (curve){"FMA peak", TABLE_THREADS, DEVICE_CPU, NULL, FIELD_THREADS, FIELD_PEAK,
                       INK('p', 0x999999)});
    draw_curve(
        c, s,
        (curve){"sweep", TABLE_THREADS, DEVICE_CPU, NULL, FIELD_THREADS, FIELD_SPEED_UP, INK_MAIN});
    canvas_end_panel(c);
}

static void draw_matmul_on(canvas *c, const sheet *s, device_id device, box place) {
    static const char *const captions[DEVICE_COUNT] = {"CPU", "GPU", "OpenCL"};
    static const double sizes[] = {MATMUL_SIZES};
    static const ink inks[] = {INK('1', 0x999999), INK('2', 0xe69f00), INK('3', 0x009e73),
                               INK('4', 0x0b5394), INK('5', 0xd55e00)};
    const span across = {sizes[0] / 1.15, sizes[COUNT_OF(sizes) - 1] * 1.15};
    span speeds = EMPTY_SPAN;
    for (const sheet_row *row = NULL; sheet_next(s, TABLE_MATMUL, &row);)
        span_add(&speeds, row->device == device ? row->value[FIELD_GIGABYTES] : NAN);
    canvas_panel(c, place);
    canvas_caption(c, 0, captions[device]);
    scale_set_marked(c, "x", (scale){across, "matrix size n", 5, SCALE_LOGARITHMIC}, sizes,
                     COUNT_OF(sizes));
    if (device != DEVICE_CPU)
        scale_set(c, "y", (scale){{0, 1.1 * speeds.high}, "GB/s", 7, SCALE_EVEN});
    else
        set_log_scale(c, "y", speeds, "GB/s");
    canvas_say(c,
               "set key at screen %g,0.19 center top vertical maxrows 4 Left reverse samplen 2\n",
               (place.left + place.right) / 2 - 0.02);
    size_t copies = 0, stages = 0;
    for (const sheet_row *row = NULL; sheet_next(s, TABLE_MATMUL, &row);)
        if (row->device == device && row->value[FIELD_N] == 0) {
            CANVAS_ROW(c, across.low, row->value[FIELD_GIGABYTES]);
            CANVAS_ROW(c, across.high, row->value[FIELD_GIGABYTES]);
            canvas_draw(c, PEN_DASHES, copies++ ? INK_ACCENT : INK_BLACK, row->stage);
        } else if (row->device == device && row->value[FIELD_N] == sizes[0]) {
            draw_curve(c, s,
                       (curve){row->stage, TABLE_MATMUL, device, row->stage, FIELD_N,
                               FIELD_GIGABYTES, inks[stages++ % COUNT_OF(inks)]});
        }
    canvas_end_panel(c);
}

static void draw_matmul(canvas *c, const sheet *s) {
    const double left = 0.1, gap = 0.11;
    int count = 0, place = 0;
    for (device_id device = 0; device < DEVICE_COUNT; device++)
        count += *s->hardware[device] != 0;
    const double pitch = (PAGE_RIGHT - left + gap) / count;
    for (device_id device = 0; device < DEVICE_COUNT; device++)
        if (*s->hardware[device]) {
            const double from = left + pitch * place++;
            draw_matmul_on(c, s, device, (box){from, from + pitch - gap, 0.3, PAGE_TOP});
        }
}

typedef struct {
    const char *name, *title;
    void (*draw)(canvas *c, const sheet *s);
} figure;

static const figure figures[] = {
    {"stages", "One sweep, stage by stage (twin only, 256 steps a period)", draw_stages},
    {"modes", "Modes, and single against double precision", draw_modes},
    {"scaling", "Throughput against sweep size and thread count", draw_scaling},
    {"matmul", "Batched matrix product, stage by stage", draw_matmul},
};

static bool render(const figure *f, const sheet *s, const medium *m, gnuplot *g, failure *why) {
    if (!gnuplot_open(g, m, NULL, why))
        return false;
    phrase hardware = {0};
    const char *other = s->hardware[*s->hardware[DEVICE_GPU] ? DEVICE_GPU : DEVICE_OPENCL];
    phrase_add(&hardware, "%s%s%s", s->hardware[DEVICE_CPU], *other ? "; " : "", other);
    canvas_heading(&g->canvas, f->title, hardware.text);
    f->draw(&g->canvas, s);
    return gnuplot_start(g, why);
}

bool bench_plot(const sheet *s, const char *folder, int format, const listener *to, failure *why) {
    const medium page = medium_make(format, USUAL_WIDTH, USUAL_HEIGHT);
    bool ok = true;
    for (const figure *f = figures; ok && f < figures + COUNT_OF(figures); f++) {
        gnuplot g;
        char *path = text_format("%s/bench-%s.%s", folder, f->name, page.extension);
        ok = render(f, s, &page, &g, why) && gnuplot_finish(&g, f->name, path, to, why);
        gnuplot_close(&g);
        free(path);
    }
    return ok;
}
