#include "plot/sketch.h"

#include <string.h>

#include "plan/design_axes.h"
#include "plot/notation.h"

static bool choose(sketch *k, const char *figure, unsigned shows) {
    k->figure = figure, k->shows = shows;
    return true;
}

static quantity usual_dataset(const plan *p) {
    for (column_id id = 0; id < p->columns.count; id++)
        if (quantity_is_measure(&p->columns.at[id]))
            return quantity_of_column(p, id);
    const bool exponents = plan_width(p, COLUMN_LYAPUNOV) && !p->chained && !p->followed_count;
    return quantity_of_column(p, exponents ? COLUMN_LYAPUNOV : COLUMN_AMPLITUDE);
}

static void fill_y(naming *n, quantity usual) {
    if (n->y_count == 0)
        n->y[n->y_count++] = usual;
}

static bool sketch_table(sketch *k, const plan *p, bool several, failure *why) {
    naming *n = &k->named;
    if (naming_has(n, QUANTITY_TIME) || naming_has(n, QUANTITY_SPECTRUM))
        return REFUSE(why, "branches are drawn by their axes, variables and datasets alone");
    n->x = n->x.kind ? n->x
                     : quantity_of_axis(
                           p, p->followed + (n->y->axis == p->followed && p->followed_count > 1));
    fill_y(n, p->followed_count > 1
                  ? quantity_of_axis(p, p->followed + (n->x.axis != p->followed + 1))
                  : usual_dataset(p));
    const bool plain = !several && p->followed_count == 1 && n->x.kind == QUANTITY_AXIS &&
                       n->y_count == 1 && !n->colour.kind;
    return choose(k,
                  !plain                            ? "overlay"
                  : n->y->kind == QUANTITY_VARIABLE ? "branches"
                                                    : "response",
                  0);
}

static bool sketch_spectrum(sketch *k, const subject *s, bool several, failure *why) {
    const naming given = k->named;
    const quantity *const all[] = {&given.x, given.y, &given.colour};
    for (side_id side = 0; side < SIDES; side++)
        if (given.y_count > 1 || (all[side]->kind && all[side]->kind != QUANTITY_SPECTRUM &&
                                  (side != SIDE_X || !quantity_swept_axis(all[side]))))
            return REFUSE(why, "a spectrum is drawn by itself, or with --x naming a swept axis");
    if (several && s->across)
        return REFUSE(why,
                      "the spectra of several results need one point of each; choose it with --at");
    k->named = (naming){.x = given.x.kind == QUANTITY_AXIS ? given.x : (quantity){0}};
    fill_y(&k->named, quantity_of_column(&s->file->plan, COLUMN_POWER));
    return choose(k, several ? "overlay" : "power", FIRST_AXIS | MEMBERS);
}

static bool is_along_orbit(const quantity *q) {
    return q->kind != QUANTITY_AXIS && q->kind != QUANTITY_DATASET;
}

static bool sketch_point(sketch *k, const plan *p, bool several, failure *why) {
    naming *n = &k->named;
    if (several && !is_along_orbit(&n->x) && !is_along_orbit(n->y) && !naming_has(n, QUANTITY_TIME))
        return choose(k, "overlay", EVERY_AXIS);
    if (naming_has(n, QUANTITY_AXIS) || naming_has(n, QUANTITY_DATASET))
        return REFUSE(why, "a single point has only its orbit to draw: name variables, or t");
    if (!n->x.kind)
        n->x = n->y_count || p->model.dimension == 1 ? (quantity){.kind = QUANTITY_TIME, .plan = p}
                                                     : quantity_of_variable(p, 0);
    fill_y(n, quantity_of_variable(p, naming_variable(&n->x, NO_VARIABLE) == 0 &&
                                          p->model.dimension > 1));
    const bool plain =
        !several && n->y_count == 1 && !n->colour.kind && !naming_has(n, QUANTITY_TIME);
    return choose(k, plain ? "portrait" : "overlay", 0);
}

/* The first column of --points that varies, but for that one; or NULL. */
static const axis *varying_column(const plan *p, const axis *taken) {
    for (const axis *a = p->along_rows; a < p->along_rows + p->along_rows_count; a++)
        if (a != taken && design_varies(p, a))
            return a;
    return NULL;
}

static void fill_axes(naming *n, const subject *s) {
    const plan *p = &s->file->plan;
    const bool scattered =
        s->across && s->across->id == AXIS_ROW && s->across != p->chained && !design_is_curve(p);
    const axis *x = scattered && varying_column(p, n->y->axis) ? varying_column(p, n->y->axis)
                    : s->across                                ? design_stand_in(p, s->across)
                    : s->members                               ? s->members
                                                               : s->directions;
    n->x = n->x.kind ? n->x : quantity_of_axis(p, x);
    if (scattered && n->colour.kind && varying_column(p, n->x.axis))
        fill_y(n, quantity_of_axis(p, varying_column(p, n->x.axis)));
}

static bool sketch_chart(sketch *k, const subject *s, bool several) {
    const plan *p = &s->file->plan;
    naming *n = &k->named;
    fill_y(n, quantity_of_axis(p, design_stand_in(p, s->up)));
    n->colour = n->colour.kind ? n->colour : usual_dataset(p);
    const bool periods =
        !several && n->colour.kind == QUANTITY_DATASET && n->colour.column == COLUMN_PERIOD;
    return periods ? choose(k, "period-map", FIRST_AXIS | SECOND_AXIS)
                   : choose(k, "chart", FIRST_AXIS | SECOND_AXIS | MEMBERS);
}

static bool sketch_sweep(sketch *k, const subject *s, bool several, failure *why) {
    const plan *p = &s->file->plan;
    naming *n = &k->named;
    if (naming_has(n, QUANTITY_TIME))
        return REFUSE(why, "t is the time along one orbit; choose its point with --at");
    const bool up_is_axis = n->y_count == 1 && quantity_swept_axis(n->y);
    const bool planar = s->up && (!n->x.kind || quantity_swept_axis(&n->x)) &&
                        !quantity_swept_axis(&n->colour) &&
                        (up_is_axis || (n->y_count == 0 && (n->colour.kind || several)));
    fill_axes(n, s);
    if (planar)
        return sketch_chart(k, s, several);
    fill_y(n, usual_dataset(p));
    if (n->x.kind == QUANTITY_AXIS && n->x.axis == n->y->axis)
        n->x = usual_dataset(p);
    if (!quantity_swept_axis(&n->x) || n->colour.axis == n->x.axis)
        return choose(k, "overlay", EVERY_AXIS);
    if (naming_has(n, QUANTITY_VARIABLE) && !n->colour.kind)
        return choose(k, several || n->y_count > 1 ? "overlay" : "bifurcation", FIRST_AXIS);
    if (p->columns.at[n->y->column].source == SOURCE_TABLE)
        return choose(k, "overlay", (axis_is_start(n->x.axis) ? FIRST_AXIS : SHARES));
    return choose(k, "overlay",
                  FIRST_AXIS | MEMBERS | CHAIN |
                      (quantity_swept_axis(&n->colour) ? SECOND_AXIS : 0));
}

bool sketch_make(sketch *k, const reader *file, const selection *at, bool several, failure *why) {
    const plan *p = &file->plan;
    const naming *n = &k->named;
    if (p->followed_count > 0)
        return sketch_table(k, p, several, why);
    const bool by_slice =
        n->y->kind == QUANTITY_DATASET && p->columns.at[n->y->column].source == SOURCE_TABLE;
    subject s;
    if (!subject_choose(&s, file, at, n,
                        (by_slice ? SHARES : 0) | FIRST_AXIS | SECOND_AXIS | MEMBERS | CHAIN, why))
        return false;
    if (naming_has(n, QUANTITY_SPECTRUM))
        return sketch_spectrum(k, &s, several, why);
    return selection_points(at, p) == 1 ? sketch_point(k, p, several, why)
                                        : sketch_sweep(k, &s, several, why);
}

static bool is_chart(const sketch *k) {
    return strcmp(k->figure, "chart") == 0 || strcmp(k->figure, "period-map") == 0;
}

static phrase describe(const sketch *k, phrase (*word)(const quantity *), const char *comma,
                       const char *against, const char *by) {
    const naming *n = &k->named;
    phrase out = {0};
    for (size_t i = 0; i < n->y_count; i++)
        phrase_add(&out, "%s%s", i ? comma : "", word(&n->y[i]).text);
    if (n->x.kind && n->y->kind != QUANTITY_SPECTRUM)
        phrase_add(&out, "%s%s", against, word(&n->x).text);
    if (n->colour.kind)
        phrase_add(&out, "%s%s", by, word(&n->colour).text);
    return out;
}

phrase sketch_name(const sketch *k) {
    phrase out = {0};
    phrase_add(&out, "%s-map", quantity_name(&k->named.colour).text);
    return is_chart(k) ? out : describe(k, quantity_name, "+", "-vs-", "-by-");
}

phrase sketch_title(const sketch *k) {
    phrase out = {0};
    if (k->named.y->kind == QUANTITY_SPECTRUM)
        return (phrase){"Power spectrum"};
    phrase_add(&out, "Chart of %s", quantity_word(&k->named.colour).text);
    return is_chart(k) ? out : describe(k, quantity_word, ", ", " against ", ", by ");
}
