#include "plan/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/parse.h"
#include "plan/design_axes.h"
#include "plan/spelling.h"
#include "plan/wording.h"

void selection_fix(selection *s, const plan *p, const axis *a, size_t i) {
    s->index = s->index - axis_index(a, s->index) * a->stride + i * a->stride;
    s->fixed |= 1U << (a - p->axes);
}

int selection_free_axes(const selection *s, const plan *p, const axis *axes[MAX_AXES]) {
    int count = 0;
    for (int a = 0; a < p->rank; a++)
        if (!(s->fixed >> a & 1) && p->axes[a].count > 1)
            axes[count++] = &p->axes[a];
    return count;
}

size_t selection_points(const selection *s, const plan *p) {
    size_t points = 1;
    for (int a = 0; a < p->rank; a++)
        points *= s->fixed >> a & 1 ? 1 : p->axes[a].count;
    return points;
}

size_t selection_index(const selection *s, const plan *p, size_t k) {
    return s->index + plan_spread_over(p, ~s->fixed, k);
}

/* Naming a parameter that is not swept is harmless, so long as the value is its own. */
static bool check_unswept(const plan *p, const char *name, const char *text, failure *why) {
    const int id = settings_find_parameter(p->settings, name);
    double wanted = NAN;
    if (id != NO_PARAMETER && parse_value(text, &wanted, why) &&
        fabs(wanted - p->settings->parameters[id].from) <= 1e-6 * fabs(wanted))
        return true;
    phrase names = {0};
    for (int a = 0; a < p->rank; a++)
        phrase_add(&names, "%s%s", a ? ", " : "", p->axes[a].name);
    for (int i = 0; i < p->along_rows_count; i++)
        phrase_add(&names, ", %s", p->along_rows[i].name);
    for (int c = 0; p->followed_count > 0 && c < TABLE_AXIS + p->followed_count; c++)
        phrase_add(&names, ", %s", p->columns.at[table_column_id(p, (table_column)c)].name);
    if (p->rank == 0)
        return REFUSE(why, "%.60s is not swept in this file, which holds a single point", name);
    return REFUSE(why, "%.60s is not swept in this file; choose from %s", name, names.text);
}

static size_t nearest(const plan *p, const axis *a, double wanted, const listener *to) {
    const value *v = axis_is_parameter(a) ? &p->settings->parameters[a->id] : NULL;
    const double within = fmin(fmax(wanted, v ? v->from : 0), v ? v->to : (double)(a->count - 1));
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < a->count; i++) {
        const double distance = fabs(plan_axis_value(p, a, i) - within);
        if (distance < least)
            least = distance, best = i;
    }
    if (within != wanted)
        tell(to, DUFFING_WARNING, "%s = %g lies outside the sweep; the nearest value is %s",
             a->name, wanted, wording_axis_value(p, a, best).text);
    return best;
}

static bool pick(selection *s, const plan *p, int c, const char *text, const listener *to,
                 failure *why) {
    s->picked |= 1U << c;
    if (!parse_value(text, &s->picks[c], why))
        return false;
    const axis *a = c >= TABLE_AXIS ? &p->followed[c - TABLE_AXIS] : NULL;
    const value *v = a ? &p->settings->parameters[a->id] : NULL;
    const double within = v ? fmin(fmax(s->picks[c], v->from), v->to) : s->picks[c];
    if (a && within != s->picks[c])
        tell(to, DUFFING_WARNING, "%s = %g lies outside the interval; the nearest value is %g",
             a->name, s->picks[c], within);
    s->picks[c] = within;
    return true;
}

/* Each column counts in shares of its range. */
static size_t nearest_row(const selection *s, const plan *p, size_t rows) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t row = 0; row < rows; row++) {
        double distance = 0;
        for (int i = 0; i < s->wish_count; i++) {
            const value *v = &p->settings->parameters[s->wishes[i].column->id];
            if (v->from < v->to)
                distance =
                    hypot(distance, (v->list[row] - s->wishes[i].wanted) / (v->to - v->from));
        }
        if (distance < least)
            least = distance, best = row;
    }
    return best;
}

static bool wish(selection *s, const plan *p, const axis *a, const char *text, const listener *to,
                 failure *why) {
    double wanted = 0;
    int i = 0;
    while (i < s->wish_count && s->wishes[i].column != a)
        i++;
    if (i == MAX_WISHES)
        return REFUSE(why, "at most %d columns can choose a row; give its number", MAX_WISHES);
    if (!parse_value(text, &wanted, why))
        return false;
    const value *v = &p->settings->parameters[a->id];
    s->wishes[i].column = a, s->wishes[i].wanted = fmin(fmax(wanted, v->from), v->to);
    s->wish_count += i == s->wish_count;
    if (s->wishes[i].wanted != wanted)
        tell(to, DUFFING_WARNING, "%s = %g lies outside the table; the nearest value is %g",
             a->name, wanted, s->wishes[i].wanted);
    selection_fix(s, p, plan_axis(p, AXIS_ROW), nearest_row(s, p, a->count));
    return true;
}

static bool narrow_one(selection *s, const plan *p, char *text, const listener *to, failure *why) {
    const char *name = text_trim(strsep(&text, "="));
    if (!text)
        return REFUSE(why, "write NAME=VALUE, as in omega=1.88, with commas only between such");
    text = text_trim(text);
    for (int c = 0; p->followed_count > 0 && c < TABLE_AXIS + p->followed_count; c++)
        if (strcmp(p->columns.at[table_column_id(p, (table_column)c)].name, name) == 0)
            return pick(s, p, c, text, to, why);
    if (design_find(p, name))
        return wish(s, p, design_find(p, name), text, to, why);
    const axis *a = p->axes;
    while (a < p->axes + p->rank && strcmp(a->name, name) != 0)
        a++;
    if (a == p->axes + p->rank)
        return check_unswept(p, name, text, why);
    double wanted = strcmp(text, direction_names[DIRECTION_DOWN]) == 0;
    if (a->id != AXIS_DIRECTION && !parse_value(text, &wanted, why))
        return false;
    if (a->id == AXIS_DIRECTION && strcmp(text, direction_names[(int)wanted]) != 0)
        return REFUSE(why, "the direction is up or down");
    selection_fix(s, p, a, nearest(p, a, wanted, to));
    return true;
}

bool selection_narrow(selection *s, const plan *p, const char *text, const listener *to,
                      failure *why) {
    char *copy = spelling_plain(text, why), *rest = copy;
    bool ok = copy != NULL;
    while (ok && rest)
        ok = narrow_one(s, p, text_take_entry(&rest), to, why) ||
             FAIL_AT(why, "--at %.100s: ", text);
    free(copy);
    return ok;
}
