/* The branches of a followed result, with their bifurcations; or some of their rows. */
#include <math.h>
#include <string.h>

#include "plan/wording.h"
#include "report/report.h"
#include "report/table.h"

enum { DIGITS = 10 };

static const char *const reason_texts[REASON_COUNT] = {
    [REASON_JUNCTION] = "it is born here from another",
    [REASON_GRAZING] = "the orbit grazes a switch or an event",
    [REASON_HOMOCLINIC] = "the cycle's time grows without bound, towards a homoclinic orbit",
    [REASON_UNBOUNDED] = "it grows without bound",
    [REASON_MAX_PERIOD] = "its period passes --max-period",
    [REASON_RESONANCE] = "the critical pair turns real: a Bogdanov-Takens point or a resonance",
    [REASON_STALLED] =
        "it cannot be continued, as at a corner, a singularity or a degenerate point",
    [REASON_LIMIT] = "it is over the limit of steps"};

static phrase describe_periods(const table *t, size_t first, size_t end) {
    double least = INFINITY, most = 0;
    for (size_t row = first; row < end; row++) {
        least = fmin(least, *table_entry(t, COLUMN_PERIOD, row));
        most = fmax(most, *table_entry(t, COLUMN_PERIOD, row));
    }
    phrase out = {0};
    if (most == 0)
        phrase_add(&out, "equilibria");
    else
        phrase_add(&out, "cycles of period %.0f", least);
    if (most > least)
        phrase_add(&out, " to %.0f", most);
    return out;
}

static const char *describe_stability(const table *t, size_t first, size_t end) {
    size_t stable = 0;
    for (size_t row = first; row + 1 < end; row++)
        stable += table_own(t, TABLE_STABLE, row) != 0 && table_own(t, TABLE_STABLE, row + 1) != 0;
    if (end == first + 1)
        return table_own(t, TABLE_STABLE, first) != 0 ? "stable" : "unstable";
    return stable == 0 ? "unstable" : stable + 1 == end - first ? "stable" : "partly stable";
}

/* A curve has its kind on every row but a cusp. */
static row_kind kind_of_branch(const table *t, size_t first) {
    const row_kind own = (row_kind)table_own(t, TABLE_KIND, first);
    return t->file->plan.followed_count == 1 ? ROW_REGULAR : own == ROW_CUSP ? ROW_FOLD : own;
}

static void print_heading(const table *t, size_t first, size_t end, FILE *out) {
    const plan *p = &t->file->plan;
    const row_kind curve = kind_of_branch(t, first);
    phrase label = {0}, line = {0};
    phrase_add(&label, "branch %.0f", table_own(t, TABLE_BRANCH, first));
    if (curve != ROW_REGULAR)
        phrase_add(&line, "%s curve of ", row_kind_names[curve]);
    phrase_add(&line, "%s", describe_periods(t, first, end).text);
    for (int a = 0; a < p->followed_count; a++) {
        const value *v = &p->settings->parameters[p->followed[a].id];
        double ends[2] = {INFINITY, -INFINITY};
        for (size_t row = first; row < end; row++) {
            const double x = table_place(t, a, row);
            const double shown = fabs(x) < 1e-10 * (v->to - v->from) && v->from <= 0 ? 0 : x;
            ends[0] = fmin(ends[0], shown), ends[1] = fmax(ends[1], shown);
        }
        phrase_add(&line, ", %s from %.6g to %.6g", p->followed[a].name, ends[0], ends[1]);
    }
    if (curve == ROW_REGULAR)
        phrase_add(&line, ", %s", describe_stability(t, first, end));
    report_line(out, label.text, "%s%s", line.text,
                table_own(t, TABLE_REASON, first) == REASON_CLOSED ? ", closed" : "");
}

static void print_marks(const table *t, size_t first, size_t end, FILE *out) {
    const row_kind usual = kind_of_branch(t, first);
    for (size_t row = first; row < end; row++) {
        const row_kind kind = (row_kind)table_own(t, TABLE_KIND, row);
        const row_reason reason = (row_reason)table_own(t, TABLE_REASON, row);
        const char *text = reason_texts[reason];
        const bool bifurcates = kind != usual && kind != ROW_END;
        phrase label = {"  "};
        phrase_add(&label, "%s", row_kind_names[bifurcates ? kind : ROW_END]);
        if (text || (bifurcates && (reason != REASON_CLOSED || row == first)))
            report_line(out, label.text, "%s, amplitude %.6g (point %zu)%s%s",
                        table_where(t, row, DIGITS).text, *table_entry(t, COLUMN_AMPLITUDE, row),
                        row, text ? ": " : "", text ? text : "");
    }
}

static void print_row(const table *t, size_t row, FILE *out) {
    const model *m = &t->file->plan.model;
    const row_kind kind = (row_kind)table_own(t, TABLE_KIND, row);
    const bool rests = *table_entry(t, COLUMN_PERIOD, row) == 0;
    const size_t bytes = (size_t)m->dimension * sizeof(double);
    multiplier_list list;
    phrase label = {0}, line = {0};
    memcpy(list.real, table_entry(t, COLUMN_MULTIPLIER_REAL, row), bytes);
    memcpy(list.imaginary, table_entry(t, COLUMN_MULTIPLIER_IMAG, row), bytes);
    phrase_add(&label, "point %zu", row);
    phrase_add(&line, "%s: %s", table_where(t, row, DIGITS).text, table_what(t, row).text);
    if (!rests && m->kind->segmented)
        phrase_add(&line, " and cycle time %.8g", *table_entry(t, COLUMN_CYCLE_TIME, row));
    if (kind != ROW_REGULAR)
        phrase_add(&line, " (%s)", row_kind_names[kind]);
    report_line(out, label.text, "%s, on branch %.0f", line.text, table_own(t, TABLE_BRANCH, row));
    report_line(out, "  stability", "%s", report_multipliers(&list, m->dimension, rests).text);
    report_line(out, "  orbit", "amplitude %.7g, %s %s", *table_entry(t, COLUMN_AMPLITUDE, row),
                rests ? "at" : "through",
                wording_state(m, table_entry(t, COLUMN_STATE, row), 8).text);
}

bool report_branches(const reader *file, const selection *at, FILE *out, failure *why) {
    table t;
    const bool ok = table_read(&t, file, at, why), rows = table_picks_rows(at);
    for (size_t first = 0, end; ok && first < t.count; first = end) {
        end = rows ? first + 1 : table_branch_end(&t, first);
        if (t.picked[first] && rows) {
            print_row(&t, first, out);
        } else if (t.picked[first]) {
            print_heading(&t, first, end, out);
            print_marks(&t, first, end, out);
        }
    }
    table_free(&t);
    return ok;
}
