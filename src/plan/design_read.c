/* From a CSV file to a design. What could be read in two ways is refused, or gets a warning. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "plan/csv.h"
#include "plan/design.h"
#include "plan/encoding.h"
#include "plan/numeral.h"
#include "plan/spelling.h"

/* The first cell with a decimal mark of one kind. */
typedef struct {
    const design_column *column; /* NULL for none */
    int line;
    short_text text;
    bool certain; /* some such cell shows that the mark parts no thousands */
} mark_use;

typedef struct {
    design *design;
    csv csv;
    size_t room[MAX_PARAMETERS];
    mark_use point, comma;
    bool indexed; /* the first column has no name, but holds whole numbers */
} reading;

static bool locate_place(const reading *r, int place, failure *why) {
    return FAIL_AT(why, "%s:%d: column %d: ", r->design->origin, r->csv.line, place);
}

static bool add_column(design *d, const char *name, const char *typed, int place, failure *why) {
    if (!settings_is_name(name))
        return REFUSE(why,
                      "\"%.40s\" is no name of a constant or a start, such as k or dx0; the first "
                      "line holds those names alone, and a remark starts with #",
                      typed);
    if (d->count == MAX_PARAMETERS)
        return REFUSE(why, "the columns are over the limit of %d", MAX_PARAMETERS);
    design_column *c = &d->columns[d->count++];
    snprintf(c->name, sizeof c->name, "%s", name);
    c->place = place;
    return true;
}

static bool take_header(reading *r, failure *why) {
    design *d = r->design;
    const int first = r->csv.line + 1;
    char *line = csv_take_header(&r->csv);
    d->header_line = line ? r->csv.line : first;
    for (int place = 1; line; place++) {
        const char *cell = csv_take_cell(&r->csv, &line, why);
        char *name = cell ? spelling_plain(cell, why) : NULL;
        /* What pandas calls an index that it has read back. */
        const bool unnamed = name && (!*name || strcmp(name, "Unnamed: 0") == 0);
        const bool ok = unnamed || (name && add_column(d, name, cell, place, why));
        free(name);
        if (!ok)
            return locate_place(r, place, why);
    }
    return d->count > 0 ||
           REFUSE(why,
                  "%s:%d: the header is missing; the first line names the constants and starts, "
                  "as in omega,gamma,x0",
                  d->origin, d->header_line);
}

static bool note_mark(reading *r, const design_column *c, const char *cell, numeral n,
                      failure *why) {
    mark_use *own = n.mark == '.' ? &r->point : &r->comma;
    const mark_use *other = n.mark == '.' ? &r->comma : &r->point;
    if (other->column)
        return REFUSE(why,
                      "%.40s is ambiguous beside the %s on line %d; write all decimals with a "
                      "point, and thousands with no separator",
                      cell, other->text.text, other->line);
    if (!own->column) {
        *own = (mark_use){.column = c, .line = r->csv.line};
        snprintf(own->text.text, sizeof own->text.text, "%s", cell);
    }
    own->certain = own->certain || !n.may_group;
    return true;
}

static bool take_number(reading *r, design_column *c, char *cell, failure *why) {
    const size_t row = r->design->rows;
    numeral n;
    if (!numeral_read(cell, &n, why) || (n.mark && !note_mark(r, c, cell, n, why)))
        return false;
    if (!ARRAY_RESERVE(c->value.list, r->room[c - r->design->columns], row + 1))
        return NO_MEMORY(why);
    c->value.list[row] = n.number;
    if (row == 0 || n.number < c->value.from)
        c->value.from = n.number, c->least_line = r->csv.line;
    return true;
}

static bool take_unnamed(reading *r, const char *cell, int place, failure *why) {
    const bool digits = !cell[strspn(cell, "0123456789")];
    r->indexed = r->indexed || (*cell && place == 1);
    if (!*cell || (place == 1 && digits))
        return true;
    return REFUSE(why, "\"%.40s\" has no name above it, in the header on line %d%s", cell,
                  r->design->header_line,
                  r->csv.separator == ',' && digits
                      ? "; if a comma marks decimals here, write points or start the file with a "
                        "line sep=;"
                      : "");
}

static bool take_row(reading *r, char *line, failure *why) {
    design *d = r->design;
    design_column *c = d->columns, *end = c + d->count;
    for (int place = 1; line; place++) {
        char *cell = csv_take_cell(&r->csv, &line, why);
        if (c < end && c->place == place) {
            if (!cell || !take_number(r, c, cell, why))
                return design_locate(d, c, r->csv.line, why);
            c++;
        } else if (!cell || !take_unnamed(r, cell, place, why)) {
            return locate_place(r, place, why);
        }
    }
    d->rows++;
    if (c == end)
        return true;
    (void)REFUSE(why, "the cell is missing: the row is shorter than the header");
    return design_locate(d, c, r->csv.line, why);
}

/* In a lone column, a gap between rows cannot be told from a missing number. */
static bool take_rows(reading *r, failure *why) {
    design *d = r->design;
    int gap = 0;
    for (char *line; (line = csv_take_line(&r->csv));) {
        if (csv_is_blank(line)) {
            gap = gap || d->rows == 0 ? gap : r->csv.line;
        } else if (gap && d->count == 1) {
            (void)REFUSE(why, "the cell is empty; give it a number, or remove its row");
            return design_locate(d, d->columns, gap, why);
        } else if (!take_row(r, line, why)) {
            return false;
        }
    }
    return d->rows > 0 ||
           REFUSE(why, "%s:%d: there are no rows below the header", d->origin, d->header_line);
}

/* Where no cell tells decimals from thousands, the separator may: spreadsheets use semicolons just
 * where the comma marks decimals. */
static bool check_marks(reading *r, failure *why) {
    const mark_use *m = r->comma.column ? &r->comma : &r->point;
    const char separator = r->csv.separator, *text = m->text.text;
    if (!m->column || m->certain || separator == (m == &r->comma ? ';' : ','))
        return true;
    const int lead = (int)strcspn(text, ".,");
    if (m == &r->point && separator != ';') {
        phrase_add(&r->design->doubt,
                   "%.200s:%d: %s is read as a decimal; write %s0 for that, or %.*s%s if the point "
                   "marks thousands",
                   r->design->origin, m->line, text, text, lead, text, text + lead + 1);
        return true;
    }
    (void)REFUSE(why, "%s is ambiguous: for a decimal write %s0, and for thousands %.*s%s", text,
                 text, lead, text, text + lead + 1);
    return design_locate(r->design, m->column, m->line, why);
}

design *design_parse(char *text, const char *origin, int lines_before, failure *why) {
    design *d = allocated(calloc(1, sizeof *d), why);
    reading r = {.design = d, .csv = {.line = lines_before}};
    r.csv.rest = text;
    if (!d || !allocated(d->origin = strdup(origin), why) || !take_header(&r, why) ||
        !take_rows(&r, why) || !check_marks(&r, why)) {
        design_destroy(d);
        return NULL;
    }
    if (r.indexed)
        phrase_add(&d->doubt, "%s%.100s: column 1 has no name, and is left out as an index",
                   *d->doubt.text ? "; " : "", origin);
    d->checksum = design_survey(d);
    return d;
}

design *design_read(const char *path, failure *why) {
    char *text = encoding_read(path, "table", MAX_DESIGN_BYTES, why);
    design *d = text ? design_parse(text, path, 0, why) : NULL;
    free(text);
    return d;
}
