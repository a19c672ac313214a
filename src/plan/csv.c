#include "plan/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plan/spelling.h"

/* In the order of preference, since a tab may be mere padding beside another. */
#define SEPARATORS ";,|\t"

enum { MOST_TITLES = 32 };

static const char *after_empty_cells(const char *text) {
    while (*text && *text != '\n' && (strchr(SEPARATORS "\"", *text) || spelling_blank(text)))
        text += spelling_blank(text) ? spelling_blank(text) : 1;
    return text;
}

bool csv_is_blank(const char *line) {
    line = after_empty_cells(line);
    return !*line || *line == '\n';
}

/* A spreadsheet's #N/A and ##### are cells. */
static bool is_comment(const char *line) {
    return *line == '#' && (!line[1] || isspace((unsigned char)line[1]) ||
                            isdigit((unsigned char)line[1]) || line[1] == '-');
}

char *csv_take_line(csv *c) {
    char *line = NULL;
    do
        line = strsep(&c->rest, "\n"), c->line += line != NULL;
    while (line && is_comment(line));
    return line;
}

static bool starts_with_number(const char *line) {
    char *start = strndup(line, strcspn(line, SEPARATORS "\n"));
    char *plain = start ? spelling_plain(start, &(failure){0}) : NULL;
    const bool found = plain && isdigit((unsigned char)plain[strspn(plain, "+-.")]);
    free(plain);
    free(start);
    return found;
}

/* The first of `signs` that is outside quotes, or else the end of the line. */
static const char *find_unquoted(const char *line, const char *signs) {
    for (bool quoted = false; *line && *line != '\n' && (quoted || !strchr(signs, *line)); line++)
        quoted ^= *line == '"';
    return line;
}

static bool has_several_cells(const char *line) {
    const char *end = find_unquoted(line, SEPARATORS);
    while (end < after_empty_cells(line))
        end = find_unquoted(end + 1, SEPARATORS);
    return !csv_is_blank(end);
}

static char choose_separator(const char *header) {
    for (const char *s = SEPARATORS " "; *s; s++) {
        const char *found = find_unquoted(*s == ' ' ? header + strspn(header, " ") : header,
                                          (const char[]){*s, '\0'});
        if (*found == *s && (*s != ' ' || !csv_is_blank(found)))
            return *s;
    }
    return ',';
}

static void advance(csv *c) {
    c->rest = strchr(c->rest, '\n');
    c->rest = c->rest ? c->rest + 1 : NULL, c->line++;
}

/* The header is the first line with several cells, or else the first of all. Where only comments
 * precede the numbers it is the last of those, as NumPy writes it. */
static csv find_header(csv at) {
    csv text = {0}, comment = {0};
    for (int titles = 0; at.rest && titles < MOST_TITLES; advance(&at)) {
        char *start = (char *)after_empty_cells(at.rest);
        if (csv_is_blank(start))
            continue;
        if (strncasecmp(start, "sep=", strlen("sep=")) == 0 && start[strlen("sep=")] &&
            strchr(SEPARATORS " ", start[strlen("sep=")]))
            at.separator = start[strlen("sep=")];
        else if (*start == '#')
            comment = at, comment.rest = start + 1;
        else if (starts_with_number(start))
            return text.rest ? text : comment;
        else if (has_several_cells(at.rest))
            return at;
        else if (titles++ == 0)
            text = at;
    }
    return text;
}

char *csv_take_header(csv *c) {
    const csv found = find_header(*c);
    if (!found.rest)
        return NULL;
    *c = found;
    if (!c->separator)
        c->separator = choose_separator(c->rest);
    c->line++;
    return strsep(&c->rest, "\n");
}

static char *after_padding(const csv *c, char *text) {
    while (spelling_blank(text) && (*text != c->separator || *text == ' '))
        text += spelling_blank(text);
    return text;
}

/* Gives what follows the closing quote, or NULL. Two quotes stand for one. */
static char *unquote(char *cell) {
    char *to = cell;
    for (char *from = cell + 1; *from; *to++ = *from++)
        if (*from == '"' && *++from != '"') {
            *to = '\0';
            return from;
        }
    return NULL;
}

char *csv_take_cell(const csv *c, char **line, failure *why) {
    const char ends[] = {c->separator, c->separator == ' ' ? '\t' : '\0', '\0'};
    char *cell = after_padding(c, *line), *end = NULL;
    if (*cell == '"') {
        end = unquote(cell);
        end = end && c->separator != ' ' ? after_padding(c, end) : end;
    } else {
        end = cell + strcspn(cell, ends);
    }
    if (!end || !strchr(ends, *end)) {
        (void)REFUSE(why, "the closing quote is missing, or more follows it");
        return NULL;
    }
    *line = *end ? end + 1 : NULL;
    *end = '\0';
    return spelling_trim(cell);
}
