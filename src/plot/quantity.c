#include "plot/quantity.h"

#include <string.h>

#include "plan/design_axes.h"
#include "plot/notation.h"
#include "plot/ruler.h"
#include "report/scan.h"

enum { LONGEST_FORMULA = 28 };

/* Where a double has no more to say of two unit vectors. */
#define LEAST_SALI 1e-16

quantity quantity_of_axis(const plan *p, const axis *a) {
    const bool followed = a >= p->followed && a < p->followed + p->followed_count;
    const column_id id =
        followed ? table_column_id(p, (table_column)(TABLE_AXIS + (a - p->followed))) : 0;
    return (quantity){QUANTITY_AXIS, p, a, id, 0};
}

quantity quantity_of_variable(const plan *p, int variable) {
    return (quantity){QUANTITY_VARIABLE, p, NULL, COLUMN_STATE, (size_t)variable};
}

quantity quantity_of_column(const plan *p, column_id id) {
    return (quantity){id == COLUMN_POWER ? QUANTITY_SPECTRUM : QUANTITY_DATASET, p, NULL, id, 0};
}

static const column *column_of(const quantity *q) {
    return &q->plan->columns.at[q->column];
}

static void add_suffix(phrase *name, const model *m, extent_id e, size_t i) {
    if (e == EXTENT_EXPONENT)
        phrase_add(name, "_%zu", i);
    else if (e != EXTENT_NONE)
        phrase_add(name, "_%s", m->variables[i]);
}

phrase quantity_name(const quantity *q) {
    phrase out = {0};
    if (q->kind == QUANTITY_NONE)
        return out;
    const column *c = column_of(q);
    const size_t inner = q->plan->columns.extents[c->extents[1]];
    phrase_add(&out, "%s",
               q->kind == QUANTITY_AXIS       ? q->axis->name
               : q->kind == QUANTITY_VARIABLE ? q->plan->model.variables[q->entry]
               : q->kind == QUANTITY_TIME     ? "t"
                                              : c->name);
    if (q->kind == QUANTITY_DATASET) {
        add_suffix(&out, &q->plan->model, c->extents[0], q->entry / inner);
        add_suffix(&out, &q->plan->model, c->extents[1], q->entry % inner);
    }
    return out;
}

typedef struct {
    const char *name;
    quantity found;
    suggestion meant;
} search;

/* The first of a name wins. */
static void offer(search *s, quantity q) {
    const phrase name = quantity_name(&q);
    suggest(&s->meant, name.text);
    const bool primed = q.kind == QUANTITY_VARIABLE &&
                        strcmp(s->name, notation_variable(&q.plan->model, (int)q.entry).text) == 0;
    if (s->found.kind == QUANTITY_NONE && (primed || strcmp(s->name, name.text) == 0))
        s->found = q;
}

static bool is_drawable(const column *c) {
    return column_is_brief(c) ||
           (column_is_dataset(c) && (!c->extents[0] || c->role == ROLE_POWER));
}

static void offer_all(search *s, const plan *p) {
    for (int a = 0; a < p->followed_count; a++)
        offer(s, quantity_of_axis(p, &p->followed[a]));
    for (int a = 0; p->followed_count == 0 && a < p->rank; a++)
        offer(s, quantity_of_axis(p, &p->axes[a]));
    for (int a = 0; a < p->along_rows_count; a++)
        offer(s, quantity_of_axis(p, &p->along_rows[a]));
    for (int v = 0; v < p->model.dimension; v++)
        offer(s, quantity_of_variable(p, v));
    for (column_id id = 0; id < p->columns.count; id++) {
        quantity q = quantity_of_column(p, id);
        for (; is_drawable(column_of(&q)) && q.entry < plan_width(p, id); q.entry++)
            offer(s, q);
    }
    if (!s->found.kind && plan_width(p, COLUMN_POWER) &&
        strcmp(s->name, extent_scale(&p->spec, EXTENT_FREQUENCY).name) == 0)
        s->found = quantity_of_column(p, COLUMN_POWER);
    offer(s, (quantity){.kind = QUANTITY_TIME, .plan = p});
}

static bool refuse_name(const plan *p, const search *s, const column *c, failure *why) {
    if (c && c->width == 0)
        return REFUSE(why, "this result has no dataset %s", c->name);
    if (c)
        return REFUSE(
            why,
            "%s has a series of numbers where one is needed; name a variable, or choose a --figure",
            c->name);
    if (settings_find_parameter(p->settings, s->name) != NO_PARAMETER)
        return REFUSE(why, "%s is not swept", s->name);
    if (!settings_is_name(s->name) && !strchr(s->name, '\''))
        return REFUSE(why, "name an axis, a variable or a dataset; a start is set as x0 or y0");
    if (*s->meant.nearest.text && s->meant.distance < strlen(s->name))
        return REFUSE(why, "no axis, variable or dataset is called %.60s; did you mean %s?",
                      s->name, s->meant.nearest.text);
    return REFUSE(why,
                  "no axis, variable or dataset is called %.60s; duffing show --csv has the names "
                  "in its first line",
                  s->name);
}

bool quantity_find(const plan *p, const char *name, quantity list[MOST_LISTED], size_t *count,
                   failure *why) {
    search s = {.name = name, .meant.wrong = name};
    offer_all(&s, p);
    const column *whole = NULL;
    for (const column *c = p->columns.at; !s.found.kind && c < p->columns.at + p->columns.count;
         c++)
        whole = *name && strcmp(c->name, name) == 0 ? c : whole;
    if (!s.found.kind && !(whole && column_is_brief(whole)))
        return refuse_name(p, &s, whole, why);
    quantity q = whole ? quantity_of_column(p, (column_id)(whole - p->columns.at)) : s.found;
    for (size_t left = whole ? whole->width : 1; left > 0; left--, q.entry++) {
        if (*count == MOST_LISTED)
            return REFUSE(
                why, "a figure has at most %d curves of each file; name them one by one, as %s",
                MOST_LISTED, quantity_name(&list[0]).text);
        list[(*count)++] = q;
    }
    return true;
}

static phrase label_dataset(const quantity *q) {
    const column *c = column_of(q);
    const model *m = &q->plan->model;
    phrase out = {0};
    if (c->role == ROLE_MEASURE && strlen(c->long_name[0]) <= LONGEST_FORMULA)
        phrase_add(&out, "%s = %s", c->name, notation_rename(q->plan, c->long_name[0]).text);
    else if (c->role == ROLE_SALI || c->role == ROLE_MEGNO)
        phrase_add(&out, c->role == ROLE_SALI ? "SALI" : "MEGNO");
    else if (q->column == COLUMN_LYAPUNOV)
        out = notation_exponent(&q->plan->model);
    else if (q->column == COLUMN_SPECTRUM)
        phrase_add(&out, "lambda%zu", q->entry + 1);
    else if (q->column == COLUMN_TIME_RUN)
        phrase_add(&out, "time until the run ended");
    else if (q->column == COLUMN_AMPLITUDE)
        phrase_add(&out, "amplitude, max |%s|", notation_variable(m, 0).text);
    else
        return quantity_name(q);
    return out;
}

phrase quantity_label(const quantity *q) {
    switch (q->kind) {
    case QUANTITY_AXIS:
        return notation_axis(q->plan, q->axis);
    case QUANTITY_VARIABLE:
        return notation_variable(&q->plan->model, (int)q->entry);
    case QUANTITY_TIME:
        return notation_time(&q->plan->model, "");
    case QUANTITY_SPECTRUM:
        return (phrase){"power spectral density"};
    default:
        return label_dataset(q);
    }
}

phrase quantity_word(const quantity *q) {
    if (q->kind != QUANTITY_DATASET)
        return notation_rename(q->plan, quantity_name(q).text);
    if (q->column == COLUMN_LYAPUNOV)
        return (phrase){"lambda1"};
    return column_of(q)->role == ROLE_MEASURE || q->column == COLUMN_AMPLITUDE ? quantity_name(q)
                                                                               : label_dataset(q);
}

bool quantity_is_measure(const column *c) {
    return c->width > 0 &&
           (c->role == ROLE_MEASURE || c->role == ROLE_SALI || c->role == ROLE_MEGNO);
}

const column *quantity_errors(const quantity *q) {
    if (!q || q->kind != QUANTITY_DATASET || q->column + 1 == q->plan->columns.count)
        return NULL;
    const column *next = column_of(q) + 1;
    return next->width && (q->column == COLUMN_LYAPUNOV || next->role == ROLE_MEASURE_ERROR) ? next
                                                                                             : NULL;
}

spacing quantity_spacing(const quantity *q) {
    const value *v = q->kind == QUANTITY_AXIS && axis_is_parameter(q->axis)
                         ? &q->plan->settings->parameters[q->axis->id]
                         : NULL;
    if (q->kind == QUANTITY_SPECTRUM || (v && v->kind == VALUE_LOG_RANGE && v->from > 0) ||
        (q->kind == QUANTITY_DATASET && column_of(q)->role == ROLE_SALI))
        return SCALE_LOGARITHMIC;
    return q->kind == QUANTITY_VARIABLE && notation_is_angle(&q->plan->model, (int)q->entry)
               ? SCALE_ANGULAR
               : SCALE_EVEN;
}

const axis *quantity_swept_axis(const quantity *q) {
    if (q->kind != QUANTITY_AXIS || q->plan->followed_count > 0)
        return NULL;
    const axis *rows = plan_axis(q->plan, AXIS_ROW);
    if (design_find(q->plan, q->axis->name) == q->axis)
        return design_stand_in(q->plan, rows) == q->axis ? rows : NULL;
    return axis_is_swept(q->axis) ? q->axis : NULL;
}

typedef struct {
    const quantity *const *wanted;
    reading_visitor *visit;
    void *user;
    size_t slices[SIDES]; /* from 1, of which a table's entries have been read */
    double tabled[SIDES];
    bool ok;
    failure *why;
} walker;

static double read_value(walker *w, const scan *s, size_t i, size_t index, side_id side) {
    const quantity *q = w->wanted[side];
    if (!q || q->kind == QUANTITY_NONE)
        return NAN;
    if (q->kind == QUANTITY_AXIS)
        return plan_axis_value(q->plan, q->axis, axis_index(q->axis, index));
    if (column_of(q)->source == SOURCE_TABLE) {
        const size_t slice = plan_slice_of(q->plan, index);
        if (w->slices[side] != slice + 1)
            w->ok = w->ok && reader_range(s->file, q->column, slice, 1, &w->tabled[side], w->why);
        w->slices[side] = slice + 1;
        return w->tabled[side];
    }
    const double x = scan_value(s, q->column, i, q->entry);
    return column_of(q)->role == ROLE_SALI && x < LEAST_SALI ? LEAST_SALI : x;
}

static bool visit_batch(void *user, const scan *s) {
    walker *w = user;
    const column *errors = quantity_errors(w->wanted[0]);
    for (size_t i = 0; w->ok && i < s->count; i++) {
        const status verdict = (status)s->column[COLUMN_STATUS][i];
        reading r = {.index = scan_index(s, i),
                     .flag = kind_of_status(verdict),
                     .error = errors ? scan_value(s, w->wanted[0]->column + 1, i, 0) : NAN};
        for (side_id side = 0; side < SIDES; side++) {
            const quantity *q = w->wanted[side];
            const bool blank = r.flag && r.flag != KIND_UNRESOLVED && q &&
                               q->kind == QUANTITY_DATASET && q->column != COLUMN_STATUS &&
                               (r.flag == KIND_PENDING || q->column == COLUMN_REGIME ||
                                q->column == COLUMN_PERIOD);
            r.values[side] = blank ? NAN : read_value(w, s, i, r.index, side);
        }
        w->visit(w->user, &r);
    }
    return w->ok;
}

bool quantity_walk(const reader *file, const selection *at, const quantity *const wanted[SIDES],
                   reading_visitor *visit, void *user, failure *why) {
    uint64_t columns = SCAN_OF(COLUMN_STATUS);
    for (side_id side = 0; side < SIDES; side++)
        if (wanted[side] && wanted[side]->kind > QUANTITY_AXIS &&
            column_is_by_point(column_of(wanted[side])))
            columns |= SCAN_OF(wanted[side]->column);
    if (quantity_errors(wanted[0]))
        columns |= SCAN_OF(wanted[0]->column + 1);
    walker w = {.wanted = wanted, .visit = visit, .user = user, .ok = true, .why = why};
    return scan_file(file, at, columns, visit_batch, &w, why) && w.ok;
}
