#include <stdlib.h>
#include <string.h>

#include "report/report.h"
#include "report/scan.h"
#include "report/table.h"

typedef struct {
    char text[96];
} heading;

static void add_suffix(phrase *name, const model *m, extent_id e, size_t i) {
    if (e == EXTENT_EXPONENT)
        phrase_add(name, "_%zu", i);
    else if (e != EXTENT_NONE)
        phrase_add(name, "_%s", m->variables[i]);
}

/* Users name the axes and the variables, so a heading may be taken. It then gets a trailing _. */
static void print_heading(phrase name, heading *taken, size_t *count, FILE *out) {
    for (size_t i = 0; i < *count;)
        if (strcmp(name.text, taken[i++].text) == 0)
            phrase_add(&name, "_"), i = 0;
    fprintf(out, "%s%s", *count ? "," : "", name.text);
    snprintf(taken[(*count)++].text, sizeof taken->text, "%.95s", name.text);
}

/* The axes, and then the columns of --points. */
static const axis *coordinate_at(const plan *p, int place) {
    return place < p->rank ? &p->axes[place] : &p->along_rows[place - p->rank];
}

/* A table's own columns come first. */
static column_id column_at(const plan *p, size_t place) {
    return (column_id)((place + p->first_own_column) % p->columns.count);
}

static bool print_header(const reader *file, FILE *out, failure *why) {
    const plan *p = &file->plan;
    size_t count = 0, most = (size_t)p->rank + (size_t)p->along_rows_count;
    for (const column *c = p->columns.at; c < p->columns.at + p->columns.count; c++)
        most += column_is_brief(c) ? c->width : 0;
    heading *taken = calloc(most + 1, sizeof *taken);
    if (!taken)
        return NO_MEMORY(why);
    for (int i = 0; i < p->rank + p->along_rows_count; i++) {
        phrase name = {0};
        phrase_add(&name, "%s", coordinate_at(p, i)->name);
        print_heading(name, taken, &count, out);
    }
    for (size_t place = 0; place < p->columns.count; place++) {
        const column *c = &p->columns.at[column_at(p, place)];
        const size_t inner = p->columns.extents[c->extents[1]];
        for (size_t k = 0; column_is_brief(c) && k < c->width; k++) {
            phrase name = {0};
            phrase_add(&name, "%s", c->name);
            add_suffix(&name, &p->model, c->extents[0], k / inner);
            add_suffix(&name, &p->model, c->extents[1], k % inner);
            print_heading(name, taken, &count, out);
        }
    }
    fputc('\n', out);
    free(taken);
    return true;
}

static void print_cell(const char *comma, const char *const *flags, double x, FILE *out) {
    fputs(comma, out);
    fputs(flags ? flags[(int)x] : text_number(x).text, out);
}

static void print_row(const scan *s, size_t i, FILE *out) {
    const plan *p = &s->file->plan;
    const size_t index = scan_index(s, i);
    const char *comma = "";
    for (int place = 0; place < p->rank + p->along_rows_count; place++, comma = ",") {
        const axis *a = coordinate_at(p, place);
        print_cell(comma, axis_flags(a), plan_axis_value(p, a, axis_index(a, index)), out);
    }
    for (size_t place = 0; place < p->columns.count; place++) {
        const column_id id = column_at(p, place);
        for (size_t k = 0; k < s->width[id]; k++, comma = ",")
            print_cell(comma, p->columns.at[id].flags, scan_value(s, id, i, k), out);
    }
    fputc('\n', out);
}

typedef struct {
    FILE *out;
    const bool *picked; /* the rows of a table; NULL for a sweep */
} listing;

static bool print_batch(void *user, const scan *s) {
    const listing *l = user;
    for (size_t i = 0; i < s->count; i++)
        if (!l->picked || l->picked[scan_index(s, i)])
            print_row(s, i, l->out);
    return !ferror(l->out);
}

bool report_csv(const reader *file, const selection *at, FILE *out, failure *why) {
    uint64_t columns = 0;
    for (column_id id = 0; id < file->plan.columns.count; id++)
        columns |= column_is_brief(&file->plan.columns.at[id]) ? SCAN_OF(id) : 0;
    table t = {0};
    const bool ok = (file->plan.followed_count == 0 || table_read(&t, file, at, why)) &&
                    print_header(file, out, why) &&
                    scan_file(file, at, columns, print_batch, &(listing){out, t.picked}, why);
    table_free(&t);
    return ok;
}
