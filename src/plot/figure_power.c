/* Spectra: of one point, and as a waterfall along an axis. */
#include <stdlib.h>

#include "base/array.h"
#include "plot/figure.h"
#include "plot/mosaic.h"
#include "plot/notation.h"
#include "plot/overlay.h"
#include "plot/shading.h"

/* Below the highest peak: where the colours end, and where the frequencies that matter do. */
#define DEPTH 1e-8
#define FAINT 1e-6
#define CURVE_DEPTH 1e-14

typedef struct {
    const plan *plan;
    ruler across, rows;
    size_t width;
    size_t counts[MAX_BINS];
    kind flags[MAX_BINS];
    shading shades;
    size_t first_line[MAX_BINS + 1]; /* of each row */
    double power[];                  /* the mean spectrum of each bin, and room for one more */
} waterfall;

static double frequency_at(const plan *p, size_t line) {
    return extent_value(&p->spec, EXTENT_FREQUENCY, line);
}

static bool add_point(waterfall *w, const subject *s, size_t index, failure *why) {
    const size_t bin = ruler_bin_of_point(&w->across, index);
    double *own = w->power + w->across.bins * w->width, verdict = 0;
    if (bin == NO_BIN)
        return true;
    if (!reader_range(s->file, COLUMN_STATUS, index, 1, &verdict, why) ||
        !reader_range(s->file, COLUMN_POWER, index, 1, own, why))
        return false;
    if (verdict != STATUS_OK)
        w->flags[bin] = kind_of_status((status)verdict);
    if (verdict == STATUS_PENDING || !isfinite(*own))
        return true;
    w->counts[bin]++;
    for (size_t i = 0; i < w->width; i++)
        w->power[bin * w->width + i] +=
            (own[i] - w->power[bin * w->width + i]) / (double)w->counts[bin];
    return true;
}

/* NULL on failure. The caller frees it. It has one bin if the subject has no axis. */
static waterfall *waterfall_take(const canvas *c, const subject *s, failure *why) {
    const plan *p = &s->file->plan;
    const quantity power = quantity_of_column(p, COLUMN_POWER);
    const size_t width = plan_width(p, COLUMN_POWER), points = selection_points(&s->at, p);
    ruler across;
    if (s->across)
        ruler_along(&across, c, SIDE_X, p, s->across, c->medium->columns * 5 / 6);
    else
        ruler_over(&across, (span){0, 1}, 1);
    waterfall *w =
        allocated(calloc(1, sizeof *w + (across.bins + 1) * width * sizeof *w->power), why);
    bool ok = w != NULL;
    if (ok)
        w->plan = p, w->across = across, w->width = width, w->shades = shading_begin(&power);
    for (size_t k = 0; ok && k < points; k++)
        ok = add_point(w, s, selection_index(&s->at, p, k), why);
    if (ok)
        return w;
    free(w);
    return NULL;
}

static double highest_peak(const waterfall *w) {
    double peak = 0;
    for (size_t i = 0; i < w->across.bins * w->width; i++)
        peak = fmax(peak, w->power[i]);
    return peak;
}

/* Up to where all power has faded. */
static span telling_frequencies(const waterfall *w, double faint) {
    size_t last = w->width / 32;
    for (size_t i = 0; i < w->across.bins * w->width; i++)
        last = w->power[i] > faint ? size_max(last, i % w->width) : last;
    return (span){0, frequency_at(w->plan, size_min(last + last / 10 + 1, w->width - 1))};
}

bool gather_spectrum(overlay *g, const canvas *c, const subject *s, const quantity *y,
                     const char *title, failure *why) {
    waterfall *w = waterfall_take(c, s, why);
    if (!w)
        return false;
    const double peak = highest_peak(w);
    const span shown =
        wish_range(wishes_claim(c->wishes, SIDE_X, notation_frequency(&w->plan->model).text),
                   telling_frequencies(w, DEPTH * peak));
    (void)y;
    span_join(&g->spans[SIDE_X], shown);
    overlay_begin(
        g, (series){overlay_title(title, ""), PEN_LINE, overlay_next_colour(g), .marked = false});
    for (size_t i = 0; w->counts[0] > 0 && i < w->width && frequency_at(w->plan, i) <= shown.high;
         i++)
        overlay_add_point(g, frequency_at(w->plan, i), fmax(w->power[i], CURVE_DEPTH * peak));
    g->gaps |= w->flags[0] && !w->counts[0] ? 1U << w->flags[0] : 0;
    free(w);
    return true;
}

/* A row shows the highest of its lines, so that no peak is lost; or the nearest, if it has none. */
static double read_cell(const void *user, size_t column, size_t row, ink *instead) {
    const waterfall *w = user;
    const size_t first = w->first_line[row], end = size_max(w->first_line[row + 1], first + 1);
    *instead = w->flags[column] ? palette_kind(w->flags[column]) : INK_PAPER;
    double power = NAN;
    for (size_t i = first;
         !w->flags[column] && w->counts[column] > 0 && i < size_min(end, w->width); i++)
        power = fmax(power, w->power[column * w->width + i]);
    return power;
}

static void draw_waterfall(canvas *c, waterfall *w) {
    const double peak = highest_peak(w), spacing_of_lines = frequency_at(w->plan, 1);
    const scale up = scale_wished(c, "y",
                                  (scale){telling_frequencies(w, FAINT * peak),
                                          notation_frequency(&w->plan->model).text, 8, SCALE_EVEN});
    unsigned flags = 0;
    ruler_over_scale(&w->rows, up, c->medium->rows);
    for (size_t row = 0; row <= w->rows.bins; row++)
        w->first_line[row] =
            (size_t)fmin(fmax(round(w->rows.edge[row] / spacing_of_lines), 0), (double)w->width);
    for (size_t bin = 0; bin < w->across.bins; bin++)
        flags |= w->flags[bin] ? 1U << w->flags[bin] : 0;
    shading_add(&w->shades, peak);
    shading_add(&w->shades, DEPTH * peak);
    shading_settle(&w->shades, c);
    canvas_panel(c, (box){PAGE_LEFT, shading_edge(&w->shades), PAGE_BOTTOM, PAGE_TOP});
    ruler_set_scale(&w->across, c, "x", true);
    scale_set(c, "y", up);
    shading_prepare(c, &w->shades);
    mosaic_draw_values(c, &w->across, &w->rows, &w->shades, read_cell, w);
    shading_explain(c, &w->shades);
    palette_explain(c, flags);
    canvas_end_panel(c);
}

bool figure_power(canvas *c, const subject *s, failure *why) {
    if (!s->across) {
        const naming n = {.y = {quantity_of_column(&s->file->plan, COLUMN_POWER)}, .y_count = 1};
        subject one = *s;
        one.named = &n;
        return figure_overlay(c, &one, why);
    }
    waterfall *w = waterfall_take(c, s, why);
    if (w)
        draw_waterfall(c, w);
    const bool ok = w != NULL;
    free(w);
    return ok;
}
