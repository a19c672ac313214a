/* The findings of a continuation, and of a study of basins. */
#include <math.h>

#include "plan/wording.h"
#include "report/attractors.h"
#include "report/report.h"
#include "report/scan.h"

enum { LISTED_ATTRACTORS = 12 };

/* Branches count as apart where their amplitudes differ by this share. */
#define APART 0.05
#define DIED_OUT 1e-6 /* of the largest amplitude, or of the start */

/* In places along the continued axis. */
typedef struct {
    size_t compared, apart;
    size_t first, last; /* of those that are apart */
    double size;
} comparison;

static bool find_size(void *user, const scan *s) {
    comparison *c = user;
    for (size_t i = 0; i < s->count; i++)
        c->size = fmax(c->size, s->column[COLUMN_AMPLITUDE][i]);
    return true;
}

/* The direction is the last axis, so the two points of a place are neighbours in a batch. */
static bool compare_branches(void *user, const scan *s) {
    comparison *c = user;
    const double *amplitudes = s->column[COLUMN_AMPLITUDE];
    for (size_t i = 0; i < s->count; i += 2) {
        const double up = amplitudes[i + DIRECTION_UP], down = amplitudes[i + DIRECTION_DOWN];
        c->compared += isnan(up - down) ? 0U : 1U;
        if (fabs(up - down) > APART * fmax(up, down) && fmax(up, down) > DIED_OUT * c->size) {
            c->last = (s->done + i) / 2;
            c->first = c->apart++ ? c->first : c->last;
        }
    }
    return true;
}

bool report_hysteresis(const reader *file, const selection *at, const axis *along, FILE *out,
                       failure *why) {
    point first;
    plan_point(&file->plan, selection_index(at, &file->plan, 0), &first);
    comparison c = {.size = fabs(first.start[0])};
    if (!scan_file(file, at, SCAN_OF(COLUMN_AMPLITUDE), find_size, &c, why) ||
        !scan_file(file, at, SCAN_OF(COLUMN_AMPLITUDE), compare_branches, &c, why))
        return false;
    if (c.apart)
        report_line(out, "hysteresis",
                    "%sthe amplitudes differ at %zu value%s of %s, from %s to %s",
                    file->backend ? "" : "so far, ", c.apart, plural(c.apart), along->name,
                    wording_axis_value(&file->plan, along, c.first).text,
                    wording_axis_value(&file->plan, along, c.last).text);
    else if (c.compared == along->count)
        report_line(out, "hysteresis", "none: the amplitudes agree within %g%%", 100 * APART);
    return true;
}

static void print_attractor(const attractor_table *t, size_t a, const model *m, FILE *out) {
    phrase motion = {"no period"};
    if (t->period[a] > 0)
        snprintf(motion.text, sizeof motion.text, "period %.0f", t->period[a]);
    report_line(out, "attractor", "%zu: %s, %.3g%% of the starts, through %s", a, motion.text,
                100 * t->fraction[a],
                wording_state(m, t->state + a * (size_t)m->dimension, 6).text);
}

bool report_basins(const reader *file, const selection *at, FILE *out, failure *why) {
    const axis *axes[MAX_AXES];
    const size_t most = plan_width(&file->plan, COLUMN_ATTRACTOR_PERIOD);
    for (int a = selection_free_axes(at, &file->plan, axes) - 1; a >= 0; a--)
        if (!axis_is_start(axes[a])) {
            report_line(out, "basins", "up to %zu attractor%s; show --at %s=... lists a slice's",
                        most, plural(most), axes[a]->name);
            return true;
        }
    attractor_table t;
    if (!attractors_read(file, at->index, &t, why))
        return false;
    double settled = 0;
    for (size_t a = 0; a < t.count; a++)
        settled += t.fraction[a];
    phrase entropy = {0};
    if (!isnan(t.entropy))
        phrase_add(&entropy, "; basin entropy %.4f", t.entropy);
    report_line(out, "basins", "%zu attractor%s, reached by %.4g%% of the starts%s", t.count,
                plural(t.count), 100 * settled, entropy.text);
    for (size_t a = 0; a < t.count && a < LISTED_ATTRACTORS; a++)
        print_attractor(&t, a, &file->plan.model, out);
    return true;
}
