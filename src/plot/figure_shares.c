/* Each attractor's share of the starts, stacked, against a parameter. */
#include <stdlib.h>

#include "plot/figure.h"
#include "plot/lineage.h"
#include "plot/mosaic.h"
#include "plot/palette.h"

enum { MOST_NAMED = 9, MOST_PERIODS_NAMED = 3 };

#define INK_OTHERS palette_kind(REGIME_QUASIPERIODIC)

typedef struct {
    const lineage *lineage;
    ruler rows;
    size_t count;
    size_t named[MOST_NAMED]; /* the lines with the greatest shares, as they appear */
} stack;

static void choose_lines(stack *s) {
    const lineage *l = s->lineage;
    for (size_t i = 0; i < l->count; i++) {
        size_t greater = 0;
        for (size_t k = 0; k < l->count; k++)
            greater +=
                l->lines[k].sum > l->lines[i].sum || (l->lines[k].sum == l->lines[i].sum && k < i);
        if (greater < MOST_NAMED)
            s->named[s->count++] = i;
    }
}

static ink line_ink(size_t place) {
    return palette_numbered(place, (char)('a' + place));
}

/* The attractors from below, those starts that reach none from above, and other attractors between.
 */
static ink paint(const void *user, size_t column, size_t row) {
    const stack *s = user;
    const lineage *l = s->lineage;
    const double height = s->rows.centre[row];
    double below = 0, above = 1;
    if (!l->filled[column] || height < 0 || height > 1)
        return INK_PAPER;
    for (size_t i = 0; i < s->count; i++)
        if ((below += l->shares[column][s->named[i]]) >= height)
            return line_ink(i);
    for (kind k = KIND_COUNT; k-- > 0;)
        if ((above -= l->lost[column][k]) <= height + 1e-6)
            return k ? palette_kind(k) : INK_GREY;
    return INK_OTHERS;
}

static phrase name_line(const line_of_attractors *line) {
    phrase out = {0};
    int named = 0;
    phrase_add(&out, "%s", line->rests ? "at rest" : "");
    for (int period = 1; period <= 64; period++)
        if (line->periods >> (period - 1) & 1 && named++ < MOST_PERIODS_NAMED)
            phrase_add(&out, "%s%s%d", *out.text ? ", " : "", named == 1 ? "period " : "", period);
    if (named > MOST_PERIODS_NAMED)
        phrase_add(&out, ", ...");
    if (line->aperiodic)
        phrase_add(&out, "%s", named ? ", none" : line->rests ? ", no period" : "no period");
    return out;
}

static void explain(canvas *c, const stack *s) {
    const lineage *l = s->lineage;
    unsigned lost = 0;
    for (size_t bin = 0; bin < l->ruler.bins; bin++)
        for (kind k = 0; k < KIND_COUNT; k++)
            lost |= l->lost[bin][k] > 0 ? 1U << k : 0;
    for (size_t i = 0; i < s->count; i++)
        canvas_swatch(c, line_ink(i), name_line(&l->lines[s->named[i]]).text);
    if (l->count > s->count)
        canvas_swatch(c, INK_OTHERS, "other attractors");
    if (lost & 1)
        canvas_swatch(c, INK_GREY, "not settled");
    palette_explain(c, lost & ~1U);
}

bool figure_shares(canvas *c, const subject *about, failure *why) {
    lineage *l = lineage_take(c, about, why);
    if (!l)
        return false;
    const scale up = scale_wished(c, "y", (scale){{0, 1}, "share of the starts", 6, SCALE_EVEN});
    stack s = {.lineage = l};
    ruler_over_scale(&s.rows, up, c->medium->rows);
    choose_lines(&s);
    canvas_panel(c, (box){PAGE_LEFT, 0.74, PAGE_BOTTOM, 0.88});
    ruler_set_scale(&l->ruler, c, "x", true);
    scale_set(c, "y", up);
    canvas_key(c, KEY_BESIDE);
    mosaic_draw(c, &l->ruler, &s.rows, paint, &s);
    explain(c, &s);
    canvas_end_panel(c);
    free(l);
    return true;
}
