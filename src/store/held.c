#include "store/held.h"

#include <stdlib.h>
#include <string.h>

#include "plan/design.h"
#include "plan/wording.h"

enum { MOST_DIMENSIONS = MAX_AXES + 2 };

typedef struct {
    int rank;
    size_t size[MOST_DIMENSIONS], stride[MOST_DIMENSIONS];
} layout;

const held_array *held_find(const held_result *h, const char *name) {
    for (const held_array *a = h->arrays; a < h->arrays + h->count; a++)
        if (strcmp(a->name, name) == 0)
            return a;
    return NULL;
}

static const char *next_word(const char *words) {
    words += strcspn(words, " ");
    return words + (*words == ' ');
}

static int count_words(const char *words) {
    int count = 0;
    for (; *words; words = next_word(words))
        count++;
    return count;
}

/* Of the first of `wanted` among `words`, or -1. */
static int place_of(const char *wanted, const char *words) {
    const size_t length = strcspn(wanted, " ");
    for (int place = 0; *words; words = next_word(words), place++)
        if (strcspn(words, " ") == length && strncmp(words, wanted, length) == 0)
            return place;
    return -1;
}

static bool lay_out(const held_array *a, const char *dimensions, layout *out) {
    const int own_rank = a ? count_words(a->dimensions) : 0;
    int matched = 0;
    for (out->rank = 0; a && *dimensions; dimensions = next_word(dimensions), out->rank++) {
        const int place = place_of(dimensions, a->dimensions);
        out->size[out->rank] = place < 0 ? 1 : a->shape[place], out->stride[out->rank] = 1;
        for (int d = place + 1; d < own_rank; d++)
            out->stride[out->rank] *= a->shape[d];
        matched += place >= 0;
    }
    return a && matched == own_rank;
}

int held_size(const held_result *h, const char *name, const char *dimensions, size_t *size) {
    layout l;
    if (!lay_out(held_find(h, name), dimensions, &l))
        return -1;
    memcpy(size, l.size, (size_t)l.rank * sizeof *size);
    return l.rank;
}

bool held_read(const held_result *h, const column *c, const char *dimensions, held_part part,
               double *values) {
    layout l;
    char *words = wording_flags(c->flags);
    const double *all = words ? h->fetch(c->name, words) : NULL;
    free(words);
    if (!all || !lay_out(held_find(h, c->name), dimensions, &l))
        return false;
    const size_t *box = part.box ? part.box : l.size;
    for (size_t i = 0; i < part.count; i++) {
        size_t rest = part.first + i, place = 0;
        for (int d = l.rank - 1; d >= 0; rest /= box[d--])
            place += (rest % box[d] + (part.box ? part.corner[d] : 0)) * l.stride[d];
        values[i] = all[place];
    }
    return true;
}

static bool fit_axis(const held_result *h, settings *s, int id, failure *why) {
    const char *name = s->names[id];
    const value *v = &s->parameters[id];
    size_t count = 0;
    const double *values = held_size(h, name, name, &count) == 1 ? h->fetch(name, "") : NULL;
    if (!values)
        return REFUSE(why, "the result lacks the values of its axis %s", name);
    bool same = count == v->count;
    for (size_t i = 0; same && i < count; i++)
        same = values[i] == value_at(v, i);
    if (!same && s->chained && settings_find_parameter(s, s->chained) == id)
        return REFUSE(why, "each point along %s starts from the last, so that axis must stay whole",
                      name);
    if (!same && held_find(h, "attractor_fraction"))
        return REFUSE(why,
                      "the basins' shares are those of all starts, so %s must stay whole; at= and "
                      "xrange= choose a part of it",
                      name);
    return same || settings_set_numbers(s, name, values, count, why) || FAIL_AT(why, "%s: ", name);
}

static bool fit_rows(const held_result *h, design *d, failure *why) {
    const held_array *first = held_find(h, d->columns->name);
    if (!first || count_words(first->dimensions) > 1)
        return REFUSE(why, "the result lacks the column %s", d->columns->name);
    d->rows = *first->dimensions ? first->shape[0] : 1;
    if (!design_allocate(d, why))
        return false;
    for (design_column *c = d->columns; c < d->columns + d->count; c++) {
        size_t rows = 1;
        const bool fits = held_size(h, c->name, first->dimensions, &rows) >= 0 && rows == d->rows;
        const double *values = fits ? h->fetch(c->name, "") : NULL;
        if (!values)
            return REFUSE(why, "the result lacks the column %s", c->name);
        memcpy(c->value.list, values, rows * sizeof *values);
    }
    design_survey(d);
    return true;
}

bool held_fit_settings(const held_result *h, settings *s, failure *why) {
    for (int id = 0; !s->follow && id < s->parameter_count; id++)
        if (value_makes_axis(&s->parameters[id]) && !fit_axis(h, s, id, why))
            return false;
    return !s->points || design_has_numbers(s->points) || fit_rows(h, s->points, why);
}

/* NULL if the result lacks it. */
static const double *fetch_scale(const held_result *h, const column *scale, size_t *count) {
    char *words =
        held_size(h, scale->name, scale->name, count) == 1 ? wording_flags(scale->flags) : NULL;
    const double *values = words ? h->fetch(scale->name, words) : NULL;
    free(words);
    return values;
}

static bool refuse_scale(const column *scale, failure *why) {
    return REFUSE(why,
                  "the result has been cut or reordered along %s, which must stay whole; at= and "
                  "xrange= choose a part of it",
                  scale->name);
}

bool held_check_scales(const held_result *h, const plan *p, failure *why) {
    size_t count = 0;
    for (const axis *a = p->axes; a < p->axes + p->rank; a++) {
        const column scale = axis_scale(p, a);
        const double *values = axis_is_parameter(a) ? NULL : fetch_scale(h, &scale, &count);
        for (size_t i = 0; values && i < count; i++)
            if (values[i] != (double)i)
                return refuse_scale(&scale, why);
    }
    for (extent_id e = EXTENT_NONE + 1; e < EXTENT_COUNT; e++) {
        const column scale = extent_scale(&p->spec, e);
        const double *values = fetch_scale(h, &scale, &count);
        for (size_t i = 0; values && i < count; i++)
            if ((e == EXTENT_HISTORY && count != extent_size(&p->spec, e)) ||
                values[i] != extent_value(&p->spec, e, i))
                return refuse_scale(&scale, why);
    }
    return true;
}
