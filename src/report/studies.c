/* The findings of a continuation, and of a study of basins. */
#include <math.h>
#include <stdlib.h>

#include "report/attractors.h"
#include "report/report.h"
#include "report/survey.h"
#include "sweep/wording.h"

enum { LISTED_ATTRACTORS = 12 };

/* Branches count as apart where their amplitudes differ by this share. */
#define APART 0.05

bool report_hysteresis(const reader *file, const selection *at, const axis *along, FILE *out,
                       failure *why) {
    double *amplitudes = malloc(SCAN_BATCH * sizeof *amplitudes);
    size_t first = 0, last = 0, apart = 0, compared = 0;
    bool ok = amplitudes || NO_MEMORY(why);
    for (scan s = {.file = file, .at = *at}; ok && scan_next(&s);) {
        ok = scan_read(&s, DATASET_AMPLITUDE, amplitudes, why);
        for (size_t i = 0; ok && i < s.count; i += 2) {
            const double up = amplitudes[i + DIRECTION_UP], down = amplitudes[i + DIRECTION_DOWN];
            compared += isnan(up - down) ? 0U : 1U;
            if (fabs(up - down) > APART * fmax(up, down)) {
                last = (s.done + i) / 2;
                first = apart++ ? first : last;
            }
        }
    }
    free(amplitudes);
    if (ok && apart)
        report_line(out, "hysteresis", "the amplitudes differ at %zu value%s of %s, from %s to %s",
                    apart, plural(apart), along->name,
                    wording_axis_value(&file->plan, along, first).text,
                    wording_axis_value(&file->plan, along, last).text);
    else if (ok && compared == along->count)
        report_line(out, "hysteresis", "none: the amplitudes agree within %g%%", 100 * APART);
    return ok;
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
    for (int a = selection_free_axes(at, &file->plan, axes) - 1; a >= 0; a--)
        if (!axis_is_start(axes[a])) {
            report_line(out, "basins", "up to %zu attractor%s; show --at %s=... lists a slice's",
                        file->attractors, plural(file->attractors), axes[a]->name);
            return true;
        }
    attractor_table t;
    if (!attractors_read(file, at->index, &t, why))
        return false;
    double settled = 0;
    for (size_t a = 0; a < t.count; a++)
        settled += t.fraction[a];
    report_line(out, "basins",
                "%zu attractor%s, reached by %.4g%% of the starts; basin entropy %.4f", t.count,
                plural(t.count), 100 * settled, t.entropy);
    for (size_t a = 0; a < t.count && a < LISTED_ATTRACTORS; a++)
        print_attractor(&t, a, &file->plan.model, out);
    return true;
}
