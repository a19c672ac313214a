#include "plot/subject.h"

#include <math.h>
#include <string.h>

#include "base/path.h"
#include "plan/design_axes.h"
#include "plan/wording.h"
#include "report/table.h"

static bool is_free(const plan *p, const selection *at, const axis *a) {
    return a && a->count > 1 && !(at->fixed >> (a - p->axes) & 1);
}

static const axis *if_free(const plan *p, const selection *at, const axis *a) {
    return is_free(p, at, a) ? a : NULL;
}

/* Gives the axis the first place that is left. */
static void offer(subject *s, const axis *a) {
    if (!is_free(&s->file->plan, &s->at, a) || !axis_is_swept(a) || a == s->across || a == s->up)
        return;
    if (!s->across)
        s->across = a;
    else if (!s->up)
        s->up = a;
}

static void offer_starts(subject *s) {
    const plan *p = &s->file->plan;
    for (int variable = 0; variable < p->model.dimension; variable++)
        for (const axis *a = p->axes; a < p->axes + p->rank; a++)
            if (a->variable == variable)
                offer(s, a);
}

static bool suits(const axis *a, unsigned shows) {
    return a && (shows & BASINS   ? axis_is_start(a)
                 : shows & SHARES ? !axis_is_start(a)
                                  : shows & FIRST_AXIS);
}

static void offer_named(subject *s, unsigned shows) {
    const naming *n = s->named;
    const axis *x = quantity_swept_axis(&n->x), *y = quantity_swept_axis(n->y);
    y = y ? y : quantity_swept_axis(&n->colour);
    if (suits(y, shows) && shows & (SECOND_AXIS | BASINS))
        s->up = if_free(&s->file->plan, &s->at, y);
    if (suits(x, shows))
        offer(s, x);
}

static void choose_axes(subject *s, unsigned shows) {
    const plan *p = &s->file->plan;
    offer_named(s, shows);
    for (int a = 0; shows & SHARES && a < p->rank; a++)
        offer(s, axis_is_start(&p->axes[a]) ? NULL : &p->axes[a]);
    if (shows & FIRST_AXIS)
        offer(s, p->chained);
    if (shows & BASINS || (shows & FIRST_AXIS && (p->basins || s->file->awaits_basins)))
        offer_starts(s);
    /* Rows that lie along no curve are a list of cases, and give way to any true axis. */
    const axis *last = design_is_curve(p) ? NULL : plan_axis(p, AXIS_ROW);
    for (int a = 0; shows & FIRST_AXIS && a < p->rank; a++)
        offer(s, &p->axes[a] == last ? NULL : &p->axes[a]);
    offer(s, shows & FIRST_AXIS ? last : NULL);
    if (!s->across)
        s->across = s->up, s->up = NULL;
    if (!(shows & (SECOND_AXIS | BASINS)))
        s->up = NULL;
    if (shows & MEMBERS)
        s->members = if_free(p, &s->at, plan_axis(p, AXIS_MEMBER));
    if (shows & CHAIN)
        s->directions = if_free(p, &s->at, plan_axis(p, AXIS_DIRECTION));
}

bool subject_choose(subject *s, const reader *file, const selection *at, const naming *named,
                    unsigned shows, failure *why) {
    const plan *p = &file->plan;
    *s = (subject){.file = file, .at = *at, .named = named};
    if (p->followed_count > 0)
        return true;
    choose_axes(s, shows);
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        if (is_free(p, at, a) && a != s->across && a != s->up && a != s->members &&
            a != s->directions && !(shows & EVERY_AXIS) &&
            !(shows & SHARES && p->start_axes >> (a - p->axes) & 1))
            selection_fix(&s->at, p, a, axis_is_parameter(a) ? a->count / 2 : 0);
    return walk_to(file, s->at.index, &s->point, why);
}

unsigned subject_traits(const subject *s, const selection *at) {
    const plan *p = &s->file->plan;
    if (p->followed_count > 0)
        return table_picks_rows(at) ? ROWS : p->followed_count > 1 ? BOUNDARIES : BRANCHES;
    subject all = {.file = s->file, .at = *at, .named = s->named}, starts = all, others = all;
    choose_axes(&all, FIRST_AXIS | SECOND_AXIS | MEMBERS);
    choose_axes(&starts, BASINS);
    choose_axes(&others, SHARES);
    const bool chain = is_free(p, at, p->chained) && is_free(p, at, plan_axis(p, AXIS_DIRECTION));
    const bool orbit = isfinite(s->point.amplitude) && s->point.kind != KIND_ESCAPED;
    const bool scattered = all.across && all.across->id == AXIS_ROW && all.across != p->chained &&
                           !all.up && !design_is_curve(p);
    const bool map = p->model.kind->iterated;
    const bool graph = map && p->model.dimension == 1 && !p->model.drifts && !plan_is_noisy(p);
    return (map ? ITERATED : 0U) | (graph ? GRAPH : 0U) | (scattered ? SCATTERED : 0U) |
           (all.across ? FIRST_AXIS : 0U) | (all.up ? SECOND_AXIS : 0U) |
           (all.members ? MEMBERS : 0U) | (chain ? CHAIN : 0U) |
           (p->basins && starts.across ? BASINS : 0U) |
           (p->basins && others.across && !(at->fixed & p->start_axes) ? SHARES : 0U) |
           (plan_width(p, COLUMN_POWER) ? POWER : 0U) |
           (model_neighbours_follow(&p->model) ? NEIGHBOURS : 0U) |
           (subject_has_exponents(p) ? EXPONENTS : 0U) | (orbit ? ORBIT : 0U);
}

phrase subject_tag(const plan *p, const selection *at) {
    phrase out = {0};
    for (const axis *a = p->axes; a < p->axes + p->rank; a++) {
        const size_t i = axis_index(a, at->index);
        /* Values of a list may be close without being neighbours, so they get all their digits. */
        const bool listed =
            axis_is_parameter(a) && p->settings->parameters[a->id].kind == VALUE_LIST;
        const short_text words =
            listed ? text_number(plan_axis_value(p, a, i)) : wording_axis_value(p, a, i);
        if (at->fixed >> (a - p->axes) & 1)
            phrase_add(&out, "-%s=%s", a->name, words.text);
    }
    for (table_column c = 0; c < TABLE_KIND; c++)
        if (at->picked >> c & 1)
            phrase_add(&out, "-%s=%s", p->columns.at[table_column_id(p, c)].name,
                       text_number(at->picks[c]).text);
    return out;
}

/* Any other ending may be all that tells two results apart, as in g0.1 and g0.2. An unfinished
 * result keeps its extension, and so spares the figures of the finished one. */
int subject_stem_length(const char *name) {
    static const char *const extensions[] = {".h5", ".hdf5", ".hdf",   ".he5",
                                             ".nc", ".nc4",  ".netcdf"};
    for (const char *dot = strchr(name + 1, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            const size_t length = strlen(extensions[i]);
            if (strncasecmp(dot, extensions[i], length) == 0 &&
                (!dot[length] || strcmp(dot + length, ".partial") == 0))
                return (int)(strrchr(dot, '.') - name);
        }
    return (int)strlen(name);
}

phrase subject_name(const subject *first, const subject *s) {
    const char *own = path_name(s->file->path), *name = own;
    phrase out = {0};
    for (const subject *other = first; other; other = other->next)
        if (other != s && strcmp(path_name(other->file->path), own) == 0)
            name = s->file->path;
    phrase_add(&out, "%.*s", (int)(own - name) + subject_stem_length(own), name);
    return out;
}
