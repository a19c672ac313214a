#include "plot/overlay.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "plot/shading.h"
#include "plot/typeset.h"

enum { MOST_BARRED = 16, ARROWS = 5, PAGE_EMS = 48, KEY_SAMPLE_EMS = 4 };

overlay *overlay_create(failure *why) {
    overlay *g = allocated(calloc(1, sizeof *g), why);
    if (g)
        g->spans[SIDE_X] = g->spans[SIDE_Y] = EMPTY_SPAN;
    return g;
}

void overlay_free(overlay *g) {
    if (g) {
        free(g->series);
        free(g->samples);
    }
    free(g);
}

void overlay_begin(overlay *g, series s) {
    g->lacks_memory =
        g->lacks_memory || !ARRAY_RESERVE(g->series, g->series_room, g->series_count + 1);
    s.first = g->sample_count;
    if (!g->lacks_memory)
        g->series[g->series_count++] = s;
}

void overlay_add(overlay *g, sample s) {
    g->lacks_memory =
        g->lacks_memory || !ARRAY_RESERVE(g->samples, g->sample_room, g->sample_count + 1);
    if (!g->lacks_memory)
        g->samples[g->sample_count++] = s, g->series[g->series_count - 1].count++;
}

ink overlay_next_colour(overlay *g) {
    return palette_strong(g->colours_used++);
}

void overlay_span_ruler(overlay *g, const ruler *r) {
    if (!g->ruler.axis)
        g->ruler = *r;
    span_join(&g->ruler.range, ruler_range(r));
    g->ruler.zoomed |= g->ruler.bins != r->bins || g->ruler.centre[0] != r->centre[0];
    g->ruler.logarithmic &= r->logarithmic;
}

phrase overlay_title(const char *title, const char *plain) {
    phrase out = {0};
    phrase_add(&out, "%s%s%s", title, *title && *plain ? ", " : "", plain);
    return out;
}

series overlay_directed(overlay *g, const char *title, size_t direction) {
    const bool down = direction == DIRECTION_DOWN, shares_colour = down && *title;
    g->colours_used -= shares_colour;
    return (series){overlay_title(title, !*title ? (down ? "swept down" : "swept up")
                                                 : direction_names[direction]),
                    down ? PEN_BOLD_DASHES : PEN_BOLD, overlay_next_colour(g),
                    .arrows = down ? -1 : 1};
}

static bool is_wished(const canvas *c, const overlay *g, side_id side, double x) {
    const side_wish *wish = wishes_claim(c->wishes, side, g->labels[side].text);
    return !wish || !(x < wish->range.low || x > wish->range.high);
}

static bool is_logarithmic(const canvas *c, const overlay *g, side_id side) {
    const side_wish *wish = wishes_claim(c->wishes, side, g->labels[side].text);
    return wish && wish->spacing != AS_USUAL
               ? wish->spacing == AS_LOGARITHMIC
               : quantity_spacing(&g->quantities[side]) == SCALE_LOGARITHMIC;
}

/* Upward it is of the samples that the range across lets in. */
static span span_of_samples(const canvas *c, const overlay *g, side_id side, bool logarithmic) {
    span range = logarithmic && !(g->spans[side].low > 0) ? EMPTY_SPAN : g->spans[side];
    for (const sample *s = g->samples; s < g->samples + g->sample_count; s++) {
        const double own[] = {side == SIDE_X ? s->x : s->y, s->band.low, s->band.high};
        if (!isfinite(s->x + s->y) || (side == SIDE_Y && !is_wished(c, g, SIDE_X, s->x)))
            continue;
        for (size_t i = 0; i < (side == SIDE_Y && !logarithmic ? COUNT_OF(own) : 1); i++)
            span_add(&range, logarithmic && own[i] <= 0 ? NAN : own[i]);
    }
    return range;
}

static scale scale_for(const canvas *c, const overlay *g, side_id side) {
    const bool logarithmic = is_logarithmic(c, g, side);
    const span range = span_of_samples(c, g, side, logarithmic);
    const quantity *q = &g->quantities[side];
    scale out = {span_framed(range), g->labels[side].text, 8, SCALE_EVEN};
    if (logarithmic && !span_is_empty(range))
        out.range = scale_framed_decades(range), out.spacing = SCALE_LOGARITHMIC;
    else if (quantity_spacing(q) == SCALE_ANGULAR)
        out.spacing = SCALE_ANGULAR;
    else if (side == SIDE_X && (q->kind == QUANTITY_TIME || !span_is_empty(g->spans[side])) &&
             span_width(range) > 0)
        out.range = range;
    else if (g->spans[side].low == 0 && range.low == 0)
        out.range.low = 0;
    return out;
}

static bool has_band(const sample *s) {
    return isfinite(s->y) && span_width(s->band) >= 0;
}

/* gnuplot fills across gaps, so each stretch between them is a layer. Gives whether any shows. */
static bool draw_band(canvas *c, const overlay *g, const series *line, span shown) {
    const sample *first = g->samples + line->first, *end = first + line->count;
    const ink colour = palette_tint(line->colour, 0.35);
    bool visible = false;
    for (const sample *s = first; s < end; s++)
        visible = visible || (has_band(s) && span_width(s->band) > 0.008 * span_width(shown));
    for (const sample *s = first; visible && s < end; s++) {
        if (has_band(s))
            CANVAS_ROW(c, s->x, fmax(s->band.low, shown.low), fmax(s->band.high, shown.low));
        if (s + 1 == end || !has_band(s + 1))
            canvas_draw(c, c->rows > 1 && line->count > MOST_BARRED ? PEN_BAND : PEN_BARS, colour,
                        NULL);
    }
    return visible;
}

/* The two directions have their arrows at different places, since their curves often coincide. */
static void draw_arrows(canvas *c, const overlay *g, const series *line) {
    for (int i = 0; line->count > 1 && i < ARROWS; i++) {
        const double share = (i + (line->arrows > 0 ? 0.3 : 0.7)) / ARROWS;
        const sample *left = g->samples + line->first + (size_t)(share * (double)(line->count - 1));
        const sample *from = left + (line->arrows < 0), *to = left + (line->arrows > 0);
        if (isfinite(from->y + to->y) && from->x != to->x)
            CANVAS_ROW(c, from->x, from->y, 0.7 * (to->x - from->x), 0.7 * (to->y - from->y));
    }
    canvas_draw(c, PEN_ARROWS, line->colour, NULL);
}

static phrase spared(const char *title) {
    phrase out = {0};
    phrase_add(&out, AS_TYPED "%s", title);
    return out;
}

static bool repeats_title(const overlay *g, const series *line) {
    for (const series *earlier = g->series; earlier < line; earlier++)
        if (earlier->count > 0 && strcmp(earlier->title.text, line->title.text) == 0)
            return true;
    return false;
}

static bool is_keyed(const overlay *g, const series *line) {
    return *line->title.text && line->count > 0 && !repeats_title(g, line);
}

static bool is_curve(const series *line) {
    return line->with <= PEN_DASHES;
}

/* Text has no colours, and only two kinds of line. */
static bool needs_glyph(const canvas *c, const overlay *g, const series *line) {
    return c->medium->text && g->colours_used > (line->arrows ? 2 : 1) && line->with <= PEN_MARKS &&
           line->with != PEN_DASHES && line->with != PEN_BOLD_DASHES;
}

static void draw_series(canvas *c, const overlay *g, const series *line) {
    const sample *first = g->samples + line->first, *end = first + line->count;
    for (const sample *s = first; s < end; s++)
        CANVAS_ROW(c, s->x, s->y);
    if (needs_glyph(c, g, line)) {
        canvas_draw_glyphs(c, PEN_DOTS, line->colour);
        if (is_keyed(g, line))
            canvas_swatch(c, line->colour, spared(line->title.text).text);
        return;
    }
    canvas_draw(c, line->with, line->colour,
                is_keyed(g, line) ? spared(line->title.text).text : NULL);
    for (const sample *s = first; is_curve(line) && s < end; s++)
        if (line->marked || ((s == first || isnan(s[-1].y)) && (s + 1 == end || isnan(s[1].y))))
            CANVAS_ROW(c, s->x, s->y);
    canvas_draw(c, line->marked ? PEN_MARKS : PEN_DOTS, line->colour, NULL);
    if (line->arrows)
        draw_arrows(c, g, line);
}

/* Classes, and shades in text, are a layer each. */
static void draw_shaded(canvas *c, const overlay *g, const series *line, const shading *shades) {
    const sample *first = g->samples + line->first, *end = first + line->count;
    if (!shades->classed && !c->medium->text) {
        for (const sample *s = first; s < end; s++)
            CANVAS_ROW(c, s->x, isfinite(s->shade) ? s->y : NAN,
                       fmin(fmax(s->shade, shades->range.low), shades->range.high));
        canvas_draw_shades(c, line->with);
        return;
    }
    for (int glyph = '!'; glyph <= '~'; glyph++) {
        ink colour = 0;
        for (const sample *s = first; s < end; s++)
            if (INK_GLYPH(shading_ink(shades, s->shade)) == glyph) {
                colour = shading_ink(shades, s->shade);
                CANVAS_ROW(c, s->x, s->y);
            }
        canvas_draw_glyphs(c, is_curve(line) ? PEN_DOTS : line->with, colour);
    }
}

static bool is_shaded(const overlay *g, const series *line) {
    return g->quantities[SIDE_COLOUR].kind && line->with != PEN_CROSSES;
}

/* The key stands above the panel if it fits in one row. Gives the panel's right edge. */
static double place_key(const canvas *c, const overlay *g) {
    double widest = g->band_title ? typeset_width(g->band_title) : 0;
    size_t entries = (g->band_title != NULL) + (size_t)__builtin_popcount(g->gaps);
    widest = fmax(widest, g->gaps ? typeset_width("gaps: undefined") : 0);
    for (const series *line = g->series; line < g->series + g->series_count; line++)
        if (is_keyed(g, line))
            entries++, widest = fmax(widest, typeset_width(spared(line->title.text).text));
    if (c->medium->text || (double)entries * (widest + KEY_SAMPLE_EMS) < PAGE_EMS * c->medium->wide)
        return PAGE_RIGHT;
    return fmax(PAGE_RIGHT - (widest + KEY_SAMPLE_EMS) / (PAGE_EMS + 14), 0.66);
}

static void explain_gaps(canvas *c, unsigned gaps) {
    for (kind k = KIND_ESCAPED; k < KIND_COUNT; k++) {
        phrase title = {0};
        phrase_add(&title, "gaps: %s", kind_name(k));
        if (gaps >> k & 1)
            canvas_swatch(c, INK_PAPER, title.text);
    }
}

static void draw_layers(canvas *c, const overlay *g, const shading *shades, span shown) {
    const series *end = g->series + g->series_count;
    bool banded = false;
    for (const series *line = g->series; line < end; line++)
        banded |= draw_band(c, g, line, shown);
    for (const series *line = g->series; line < end; line++)
        if (is_shaded(g, line))
            draw_shaded(c, g, line, shades);
        else
            draw_series(c, g, line);
    if (banded && !c->medium->text)
        canvas_swatch(c, palette_tint(g->colours_used > 1 ? INK_BLACK : INK_MAIN, 0.3),
                      g->band_title);
    explain_gaps(c, g->gaps);
}

bool overlay_draw(canvas *c, const overlay *g, failure *why) {
    if (g->lacks_memory)
        return NO_MEMORY(why);
    const bool coloured = g->quantities[SIDE_COLOUR].kind;
    shading shades = {0};
    if (coloured) {
        shades = shading_begin(&g->quantities[SIDE_COLOUR]);
        for (const sample *s = g->samples; s < g->samples + g->sample_count; s++)
            shading_add(&shades, s->shade);
        shades.on_paper = true;
        shading_settle(&shades, c);
    }
    const double right = coloured ? shading_edge(&shades) : place_key(c, g);
    const scale up = scale_wished(c, "y", scale_for(c, g, SIDE_Y));
    canvas_panel(c, (box){PAGE_LEFT, right, PAGE_BOTTOM, PAGE_TOP});
    if (g->ruler.axis)
        ruler_set_scale(&g->ruler, c, "x", true);
    else
        scale_set(c, "x", scale_for(c, g, SIDE_X));
    scale_set(c, "y", up);
    if (g->ruler.axis && fmin(-up.range.low, up.range.high) > 0.06 * span_width(up.range))
        canvas_zero_line(c);
    if (*g->caption.text)
        canvas_caption(c, 0, g->caption.text);
    if (coloured)
        shading_prepare(c, &shades);
    else
        canvas_key(c, right == PAGE_RIGHT ? KEY_ABOVE : KEY_OF_LINES);
    draw_layers(c, g, &shades, up.range);
    if (coloured)
        shading_explain(c, &shades);
    canvas_end_panel(c);
    return true;
}
