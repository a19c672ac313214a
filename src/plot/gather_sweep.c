/* A sweep's datasets: as curves along an axis, or as a dot for each point. */
#include <stdlib.h>

#include "analysis/moments.h"
#include "base/array.h"
#include "plan/wording.h"
#include "plot/notation.h"
#include "plot/overlay.h"
#include "plot/palette.h"

enum { MOST_MARKED = 64, MOST_BOLD = 500, MOST_IN_FAMILY = 9, MOST_DOTS = 50000 };

typedef struct {
    span values, errors, unresolved;
    moments members;
} curve_bin;

typedef struct {
    ruler ruler;
    unsigned gaps;
    curve_bin bins[MAX_BINS];
} curve;

static void add_to_bin(void *user, const reading *r) {
    curve *k = user;
    const size_t place = ruler_bin_of_point(&k->ruler, r->index);
    const double y = r->values[0], error = isfinite(r->error) ? r->error : 0;
    if (place == NO_BIN)
        return;
    curve_bin *b = &k->bins[place];
    if (r->flag == KIND_UNRESOLVED) {
        span_add(&b->unresolved, y);
    } else if (isfinite(y)) {
        span_add(&b->values, y);
        span_join(&b->errors, (span){y - error, y + error});
        moments_add(&b->members, y);
    } else if (r->flag) {
        k->gaps |= 1U << r->flag;
    }
}

/* Through both ends of each bin. The nearer comes first, so that a steep curve does not zigzag. */
static void add_ends(overlay *g, const curve *k, bool banded) {
    double last = NAN;
    for (size_t i = 0; i < k->ruler.bins; i++) {
        const span s = span_is_empty(k->bins[i].values) ? (span){NAN, NAN} : k->bins[i].values;
        const bool rising = !(last > span_middle(s));
        sample end = {k->ruler.centre[i], rising ? s.low : s.high, NAN,
                      banded ? k->bins[i].errors : EMPTY_SPAN};
        overlay_add(g, end);
        end.y = last = rising ? s.high : s.low;
        if (s.low < s.high)
            overlay_add(g, end);
    }
}

static void add_means(overlay *g, const curve *k) {
    for (size_t i = 0; i < k->ruler.bins; i++) {
        const moments *m = &k->bins[i].members;
        const double mean = m->count > 0 ? m->mean : NAN, deviation = moments_deviation(m);
        overlay_add(g,
                    (sample){k->ruler.centre[i], mean, NAN, {mean - deviation, mean + deviation}});
    }
}

static bool add_curve(overlay *g, curve *k, const subject *s, const quantity *y, series line,
                      failure *why) {
    for (curve_bin *b = k->bins; b < k->bins + k->ruler.bins; b++)
        *b = (curve_bin){EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, {.count = 0}};
    if (!quantity_walk(s->file, &s->at, (const quantity *[SIDES]){y}, add_to_bin, k, why))
        return false;
    line.marked = k->ruler.values <= MOST_MARKED;
    if (line.with == PEN_LINE && k->ruler.values <= MOST_BOLD)
        line.with = PEN_BOLD;
    overlay_begin(g, line);
    if (s->members)
        add_means(g, k);
    else
        add_ends(g, k, quantity_errors(y));
    if (s->members || quantity_errors(y))
        g->band_title = s->members ? "+- standard deviation" : "+- standard error";
    g->gaps |= k->gaps;
    overlay_begin(g, (series){.title = {"unresolved"}, .with = PEN_CROSSES, .colour = INK_BLACK});
    for (size_t i = 0; i < k->ruler.bins; i++) {
        const span flagged = k->bins[i].unresolved;
        if (!span_is_empty(flagged))
            overlay_add_point(g, k->ruler.centre[i], flagged.low);
        if (flagged.low < flagged.high)
            overlay_add_point(g, k->ruler.centre[i], flagged.high);
    }
    return true;
}

static bool add_directions(overlay *g, curve *k, const subject *s, const quantity *y,
                           const char *title, failure *why) {
    if (!s->directions)
        return add_curve(
            g, k, s, y,
            (series){overlay_title(title, ""), PEN_LINE, overlay_next_colour(g), .marked = false},
            why);
    for (size_t d = DIRECTION_UP; d <= DIRECTION_DOWN; d++) {
        subject one = *s;
        series line = overlay_directed(g, title, d);
        line.arrows *= s->across == s->file->plan.chained;
        selection_fix(&one.at, &s->file->plan, s->directions, d);
        if (!add_curve(g, k, &one, y, line, why))
            return false;
    }
    return true;
}

bool gather_curves(overlay *g, const canvas *c, const subject *s, const quantity *y,
                   const char *title, failure *why) {
    const plan *p = &s->file->plan;
    curve *k = allocated(calloc(1, sizeof *k), why);
    if (!k)
        return false;
    ruler_along(&k->ruler, c, SIDE_X, p, s->across, c->medium->columns);
    overlay_span_ruler(g, &k->ruler);
    const size_t family = s->up ? size_min(s->up->count, MOST_IN_FAMILY) : 0;
    bool ok = s->up || add_directions(g, k, s, y, title, why);
    for (size_t i = 0; ok && i < family; i++) {
        subject one = *s;
        selection_fix(&one.at, p, s->up, i * (s->up->count - 1) / size_max(family - 1, 1));
        const phrase place = wording_place(p, one.at.index, 1U << (s->up - p->axes));
        ok = add_directions(
            g, k, &one, y,
            overlay_title(title, canvas_words(c, notation_rename(p, place.text).text).text).text,
            why);
    }
    free(k);
    return ok;
}

typedef struct {
    overlay *overlay;
    span window[SIDE_COLOUR];
    bool unresolved; /* those are the points that are wanted */
    size_t seen;
    double share; /* of them that is kept; 0 while they are counted */
} sieve;

/* Multiples of the golden ratio thin the points evenly, and fall into step with no pattern in them.
 */
static void sift(void *user, const reading *r) {
    sieve *s = user;
    const double x = r->values[SIDE_X], y = r->values[SIDE_Y];
    if ((r->flag == KIND_UNRESOLVED) != s->unresolved || !isfinite(x + y) ||
        !span_holds(s->window[SIDE_X], x) || !span_holds(s->window[SIDE_Y], y))
        return;
    if (fmod((double)s->seen++ * (sqrt(5) - 1) / 2, 1) < s->share)
        overlay_add(s->overlay, (sample){x, y, r->values[SIDE_COLOUR], EMPTY_SPAN});
}

static span window_of(const canvas *c, const overlay *g, side_id side) {
    return wish_range(wishes_claim(c->wishes, side, g->labels[side].text),
                      (span){-INFINITY, INFINITY});
}

bool gather_dots(overlay *g, const canvas *c, const subject *s, const quantity *y,
                 const char *title, failure *why) {
    const quantity *const wanted[] = {&s->named->x, y, &s->named->colour};
    sieve all = {g, {window_of(c, g, SIDE_X), window_of(c, g, SIDE_Y)}, .seen = 0};
    if (!quantity_walk(s->file, &s->at, wanted, sift, &all, why))
        return false;
    if (all.seen > MOST_DOTS)
        g->caption = (phrase){0},
        phrase_add(&g->caption, "about %d of %zu points", MOST_DOTS, all.seen);
    all.share = MOST_DOTS / fmax((double)all.seen, 1);
    overlay_begin(g, (series){overlay_title(title, ""), canvas_pen_for_dots(all.seen),
                              overlay_next_colour(g), .marked = false});
    if (!quantity_walk(s->file, &s->at, wanted, sift, &all, why))
        return false;
    all.unresolved = true,
    all.share = fmin(all.share, MOST_DOTS / (double)selection_points(&s->at, &s->file->plan));
    overlay_begin(g, (series){.title = {"unresolved"}, .with = PEN_CROSSES, .colour = INK_BLACK});
    return quantity_walk(s->file, &s->at, wanted, sift, &all, why);
}
