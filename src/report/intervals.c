/* The chaotic intervals and regular windows along one axis. */
#include <string.h>

#include "plan/wording.h"
#include "report/report.h"
#include "report/scan.h"

enum { CHAOTIC, REGULAR, KINDS, NAMED = 6 };

/* An interval runs across unclear points, up to this share of the axis at a stretch. */
#define BRIDGE 0.005

typedef struct {
    size_t first, last;
    int period; /* where all its points share one */
} interval;

typedef struct {
    interval widest[KINDS][NAMED]; /* in the order of the axis */
    size_t found[KINDS];
    interval open;
    int open_kind; /* KINDS for none */
    size_t bridge;
} finder;

static size_t width(const interval *i) {
    return i->last - i->first;
}

static void close_interval(finder *f) {
    if (f->open_kind == KINDS)
        return;
    interval *kept = f->widest[f->open_kind];
    const size_t earlier = f->found[f->open_kind]++;
    f->open_kind = KINDS;
    if (earlier < NAMED) {
        kept[earlier] = f->open;
        return;
    }
    size_t narrowest = 0;
    for (size_t i = 1; i < NAMED; i++)
        narrowest = width(&kept[i]) <= width(&kept[narrowest]) ? i : narrowest;
    if (width(&f->open) <= width(&kept[narrowest]))
        return;
    memmove(kept + narrowest, kept + narrowest + 1, (NAMED - 1 - narrowest) * sizeof *kept);
    kept[NAMED - 1] = f->open;
}

static void add_point(finder *f, const scan *s, size_t i) {
    const size_t place = s->done + i;
    const regime found = (regime)s->column[COLUMN_REGIME][i];
    const int kind = found == REGIME_CHAOTIC ? CHAOTIC : REGULAR;
    const int period = (int)s->column[COLUMN_PERIOD][i];
    if (s->column[COLUMN_STATUS][i] != STATUS_OK)
        close_interval(f);
    if (found == REGIME_UNCLEAR)
        return;
    if (kind != f->open_kind || place - f->open.last > f->bridge + 1) {
        close_interval(f);
        f->open = (interval){place, place, period};
        f->open_kind = kind;
    }
    f->open.last = place;
    f->open.period = f->open.period == period ? period : 0;
}

static bool add_batch(void *user, const scan *s) {
    for (size_t i = 0; i < s->count; i++)
        add_point(user, s, i);
    return true;
}

static void print_kind(const finder *f, int kind, const plan *p, const axis *a, FILE *out) {
    phrase line = {0};
    for (size_t k = 0; k < NAMED && k < f->found[kind]; k++) {
        const interval *i = &f->widest[kind][k];
        phrase_add(&line, "%s%s", k ? ", " : "", wording_axis_value(p, a, i->first).text);
        if (width(i) > 0)
            phrase_add(&line, " to %s", wording_axis_value(p, a, i->last).text);
        if (i->period)
            phrase_add(&line, " (period %d)", i->period);
    }
    if (f->found[kind] > NAMED)
        phrase_add(&line, ", and %zu narrower", f->found[kind] - NAMED);
    if (*line.text)
        report_line(out, kind == CHAOTIC ? "chaotic" : "regular", "%s %s: %s",
                    kind == CHAOTIC ? "intervals of" : "windows of", a->name, line.text);
}

bool report_intervals(const reader *file, const selection *at, const axis *along, FILE *out,
                      failure *why) {
    if (!value_rises(&file->plan.settings->parameters[along->id]))
        return true;
    finder f = {.open_kind = KINDS, .bridge = (size_t)(BRIDGE * (double)along->count)};
    if (!scan_file(file, at,
                   SCAN_OF(COLUMN_STATUS) | SCAN_OF(COLUMN_REGIME) | SCAN_OF(COLUMN_PERIOD),
                   add_batch, &f, why))
        return false;
    close_interval(&f);
    for (int kind = 0; kind < KINDS; kind++)
        print_kind(&f, kind, &file->plan, along, out);
    return true;
}
