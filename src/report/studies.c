/* The findings of a continuation, and of a study of basins. */
#include <math.h>
#include <stdlib.h>

#include "analysis/atlas.h"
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

static void print_attractor(size_t a, double period, double fraction, phrase state, FILE *out) {
    phrase kind = {"no period"};
    if (period > 0)
        snprintf(kind.text, sizeof kind.text, "period %.0f", period);
    report_line(out, "attractor", "%zu: %s, %.3g%% of the starts, through %s", a, kind.text,
                100 * fraction, state.text);
}

bool report_basins(const reader *file, const selection *at, FILE *out, failure *why) {
    const axis *axes[MAX_AXES];
    for (int a = selection_free_axes(at, &file->plan, axes) - 1; a >= 0; a--)
        if (!axis_is_start(axes[a])) {
            report_line(out, "basins", "up to %zu attractor%s; show --at %s=... lists a slice's",
                        file->attractors, plural(file->attractors), axes[a]->name);
            return true;
        }
    const size_t slice = plan_slice_of(&file->plan, at->index);
    double period[MAX_ATTRACTORS], fraction[MAX_ATTRACTORS], state[MAX_ATTRACTORS * MAX_DIM];
    double entropy = 0, settled = 0;
    if (!reader_range(file, DATASET_ATTRACTOR_PERIOD, slice, 1, period, why) ||
        !reader_range(file, DATASET_ATTRACTOR_FRACTION, slice, 1, fraction, why) ||
        !reader_range(file, DATASET_ATTRACTOR_STATE, slice, 1, state, why) ||
        !reader_range(file, DATASET_BASIN_ENTROPY, slice, 1, &entropy, why))
        return false;
    const size_t n = (size_t)file->plan.model.dimension;
    size_t count = 0;
    for (; count < file->attractors && !isnan(state[count * n]); count++)
        settled += fraction[count];
    report_line(out, "basins",
                "%zu attractor%s, reached by %.4g%% of the starts; basin entropy %.4f", count,
                plural(count), 100 * settled, entropy);
    for (size_t a = 0; a < count && a < LISTED_ATTRACTORS; a++)
        print_attractor(a, period[a], fraction[a],
                        wording_state(&file->plan.model, state + a * n, 6), out);
    return true;
}
