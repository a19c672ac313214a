/* The lines and cells of a table, as spreadsheets and scripts write them. The text is UTF-8, and
 * its lines end in \n. */
#pragma once

#include "base/failure.h"

typedef struct {
    char *rest;     /* NULL at the end */
    int line;       /* the number of the last that was taken */
    char separator; /* a space stands for any run of spaces and tabs */
} csv;

/* Passes over a sep= line, comments and titles, and chooses the separator. It gives the line that
 * names the columns, or NULL if a number comes first. */
char *csv_take_header(csv *c);

/* The next line that is no comment, or NULL. */
char *csv_take_line(csv *c);

/* Whether all its cells are empty. */
bool csv_is_blank(const char *line);

/* Like strsep, but the cell comes without its quotes and the blanks around it. NULL on failure. */
char *csv_take_cell(const csv *c, char **line, failure *why);
