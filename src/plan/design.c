#include "plan/design.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checksum.h"

#define ROWS_OF " rows of"
#define CHECKSUM ", checksum "

void design_destroy(design *d) {
    if (!d)
        return;
    for (int i = 0; i < d->count; i++)
        value_free(&d->columns[i].value);
    free(d->origin);
    free(d);
}

void design_print(const design *d, FILE *out) {
    for (int i = 0; i < d->count; i++)
        fprintf(out, "%s%c", d->columns[i].name, i + 1 < d->count ? ',' : '\n');
    for (size_t row = 0; row < d->rows && !ferror(out); row++)
        for (int i = 0; i < d->count; i++) {
            fputs(text_number(d->columns[i].value.list[row]).text, out);
            fputc(i + 1 < d->count ? ',' : '\n', out);
        }
}

void design_print_summary(const design *d, FILE *out) {
    fprintf(out, "{%zu" ROWS_OF, d->rows);
    for (int i = 0; i < d->count; i++)
        fprintf(out, " %s", d->columns[i].name);
    fprintf(out, CHECKSUM "%016" PRIx64 "}", d->checksum);
}

static bool skip(char **text, const char *words) {
    const bool found = strncmp(*text, words, strlen(words)) == 0;
    *text += found ? strlen(words) : 0;
    return found;
}

static bool take_summary(design *d, const char *text) {
    char *rest = NULL;
    d->rows = strtoull(text + strlen("{"), &rest, 10);
    if (d->rows == 0 || d->rows > MAX_DESIGN_BYTES || !skip(&rest, ROWS_OF))
        return false;
    while (d->count < MAX_PARAMETERS && skip(&rest, " ")) {
        const size_t length = strcspn(rest, " ,");
        char *name = d->columns[d->count++].name;
        snprintf(name, NAME_SIZE, "%.*s", (int)length, rest);
        if (!skip(&rest, name) || !settings_is_name(name))
            return false;
    }
    if (d->count == 0 || !skip(&rest, CHECKSUM))
        return false;
    d->checksum = strtoull(rest, &rest, 16);
    return strcmp(rest, "}") == 0;
}

design *design_parse_summary(const char *text, failure *why) {
    design *d = allocated(calloc(1, sizeof *d), why);
    if (!d || take_summary(d, text))
        return d;
    (void)REFUSE(why, "a table in a config starts on the line after {, and ends with a line }");
    design_destroy(d);
    return NULL;
}

bool design_allocate(design *d, failure *why) {
    for (int i = 0; i < d->count; i++)
        if (!(d->columns[i].value.list = allocated(malloc(d->rows * sizeof(double)), why)))
            return false;
    return true;
}

uint64_t design_survey(design *d) {
    uint64_t sum = d->rows;
    for (design_column *c = d->columns; c < d->columns + d->count; c++) {
        value *v = &c->value;
        *v = (value){VALUE_COLUMN, d->rows, INFINITY, -INFINITY, v->list};
        for (size_t row = 0; row < d->rows; row++)
            v->from = fmin(v->from, v->list[row]), v->to = fmax(v->to, v->list[row]);
        sum = checksum_numbers(sum, v->list, d->rows);
    }
    return sum;
}

bool design_locate(const design *d, const design_column *c, int line, failure *why) {
    return d->origin ? FAIL_AT(why, "%s:%d: column %d (%s): ", d->origin, line, c->place, c->name)
                     : FAIL_AT(why, "the column %s: ", c->name);
}
