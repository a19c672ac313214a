/* The table that --points gives: a row for each point, and a column for each constant or start. */
#pragma once

#include "base/text.h"
#include "plan/settings.h"

enum { MAX_DESIGN_BYTES = 1000000000 };

typedef struct {
    char name[NAME_SIZE];
    value value;           /* a VALUE_COLUMN */
    int place, least_line; /* in the file, from 1: its own, and that of its least number */
} design_column;

typedef struct design {
    char *origin;    /* the file that it was read from, or NULL */
    int header_line; /* there */
    size_t rows;
    uint64_t checksum; /* of the numbers */
    phrase doubt;      /* a warning of what may have been meant another way */
    int count;
    design_column columns[MAX_PARAMETERS];
} design;

/* Whatever gives a design gives NULL on failure. */
design *design_read(const char *path, failure *why);

/* From CSV text, which it cuts up, and which follows that many lines of the file `origin`. */
design *design_parse(char *text, const char *origin, int lines_before, failure *why);

void design_destroy(design *d);

/* As CSV that parses to the same bits. */
void design_print(const design *d, FILE *out);

/* A stored config has a summary in place of the numbers, which are datasets:
 * "{4 rows of k c x0, checksum 52f1b7c09e6d33a8}". */
void design_print_summary(const design *d, FILE *out);
design *design_parse_summary(const char *text, failure *why);

static inline bool design_has_numbers(const design *d) {
    return d->columns[0].value.list != NULL;
}

/* Makes room for the numbers of a summary. */
bool design_allocate(design *d, failure *why);

/* Once the numbers are in: finds each column's range, and gives their checksum. */
uint64_t design_survey(design *d);

/* Puts the place of a column's cell before the cause of a failure, and returns false. */
bool design_locate(const design *d, const design_column *c, int line, failure *why);
