/* From a file's text to its lines: continuations joined, comments dropped, arrays written out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan/xppaut/file.h"

enum { LEAST_LINE = 8 /* bytes that any line counts for */, MOST_DIGITS = 6 };

typedef struct {
    const char *opening; /* NULL if there is no range */
    long long first, last;
} index_range;

bool ode_spend(ode_file *f, size_t bytes, ode_place place) {
    f->written_out += bytes;
    return f->written_out <= MAX_WRITTEN_OUT ||
           ODE_MISTAKE(f, place.line, place.at,
                       "written out, the arrays and sums are over the limit of %d bytes",
                       MAX_WRITTEN_OUT);
}

/* A backslash anywhere, even in a comment, puts the next line in the place of the rest. The first
 * line's comment is spared. With `out` NULL it only measures. */
static size_t join(const char **text, int *number, char *out) {
    size_t length = 0;
    for (bool more = true; more;) {
        const size_t kept = strcspn(*text, "\\\n"), whole = strcspn(*text, "\n");
        more = kept < whole && !(*number == 0 && *ode_skip(*text) == '#');
        if (out)
            memcpy(out + length, *text, kept);
        length += kept, ++*number;
        *text += whole + ((*text)[whole] == '\n');
    }
    return length;
}

static ode_line *take_line(const char **text, int *number, failure *why) {
    const char *ahead = *text;
    int counted = *number;
    ode_line *line = allocated(calloc(1, sizeof *line + join(&ahead, &counted, NULL) + 1), why);
    if (line) {
        line->number = *number + 1;
        join(text, number, line->text);
    }
    return line;
}

/* NULL if none stands at `c`; else what follows it. */
static const char *take_whole(const char *c, long long *out) {
    c = ode_skip(c);
    const size_t sign = *c == '-', digits = strspn(c + sign, "0123456789");
    *out = digits <= MOST_DIGITS ? strtoll(c, NULL, 10) : 0;
    return digits > 0 && digits <= MOST_DIGITS ? ode_skip(c + sign + digits) : NULL;
}

static index_range find_range(const char *text) {
    index_range r = {0};
    for (const char *c = text; (c = strchr(c, '[')); c++) {
        const char *dots = take_whole(c + 1, &r.first);
        const char *end =
            dots && strncmp(dots, "..", 2) == 0 ? take_whole(dots + 2, &r.last) : NULL;
        if (end && *end == ']')
            return (index_range){c, r.first, r.last};
    }
    return (index_range){0};
}

/* [3], [j], [j+1], [j-1] or [j*2], from after the bracket. */
static bool take_index(const char *c, const long long *j, long long *out) {
    if (*c != 'j')
        return (c = take_whole(c, out)) && *c == ']';
    c = ode_skip(c + 1);
    const char sign = *c;
    long long number = 0;
    if (sign == '+' || sign == '-' || sign == '*')
        c = take_whole(c + 1, &number);
    if (!j || !c || *c != ']' || number < 0)
        return false;
    *out = sign == '*' ? *j * number : sign == '-' ? *j - number : *j + number;
    return true;
}

static bool fill_in(ode_file *f, const ode_line *line, const char *range, const long long *j,
                    FILE *out) {
    for (const char *c = ode_skip(line->text); *c; c++) {
        long long index = j ? *j : 0;
        if (*c != '[') {
            fputc(*c, out);
            continue;
        }
        if (c != range && !take_index(c + 1, j, &index))
            return ODE_MISTAKE(f, line, c,
                               "an index is a whole number of up to %d digits; after one range, "
                               "such as [1..9], it may also be [j], [j+1], [j-1] or [j*2]",
                               MOST_DIGITS);
        fprintf(out, "%lld", index);
        c += strcspn(c, "]");
    }
    return true;
}

static bool add_line(ode_file *f, ode_line ***end, const ode_line *from, const char *range,
                     const long long *j) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = allocated(open_memstream(&text, &length), f->why);
    bool ok = out && ode_spend(f, strlen(from->text) + LEAST_LINE, (ode_place){from, from->text}) &&
              fill_in(f, from, range, j, out);
    ok = (!out || fclose(out) == 0 || NO_MEMORY(f->why)) && ok;
    ode_line *line = ok ? allocated(calloc(1, sizeof *line + length + 1), f->why) : NULL;
    if (line) {
        line->number = from->number, line->repeated = j, line->has_range = range;
        memcpy(line->text, text, length);
        **end = line, *end = &line->next;
    }
    free(text);
    return line;
}

/* The lines from `first` up to `after`, once for each index. */
static bool repeat(ode_file *f, ode_line ***end, const ode_line *first, const ode_line *after,
                   index_range r) {
    const int step = r.last < r.first ? -1 : 1;
    for (long long j = r.first; first != after && j != r.last + step; j += step)
        for (const ode_line *line = first; line != after; line = line->next)
            if (!add_line(f, end, line, r.opening, &j))
                return false;
    return true;
}

static bool write_out(ode_file *f, const ode_line *line) {
    ode_line **end = &f->lines;
    for (bool ok = true; line; line = line->next) {
        const index_range r = find_range(line->text);
        const ode_line *head = line;
        if (*head->text != '%') {
            ok = r.opening ? repeat(f, &end, line, line->next, r)
                           : add_line(f, &end, line, NULL, NULL);
        } else if (r.opening) {
            do
                line = line->next;
            while (line && *line->text != '%');
            if (!line)
                return ODE_MISTAKE(f, head, head->text, "this block needs a line %% at its end");
            ok = repeat(f, &end, head->next, line, (index_range){NULL, r.first, r.last});
        }
        if (!ok)
            return false;
    }
    return true;
}

/* XPPAUT reads on through a # among options, and passes over those that are indented. */
static void drop_comment(char *text) {
    const char first = *ode_skip(text);
    if (*text != '@')
        text[first == '"' || first == '@' ? 0 : strcspn(text, "#")] = '\0';
}

static bool gather(ode_file *f, const char *text, ode_line **end) {
    for (int number = 0; *text;) {
        ode_line *line = *end = take_line(&text, &number, f->why);
        if (!line)
            return false;
        if (strncmp(line->text, "#include ", strlen("#include ")) == 0)
            return ODE_LACKS(f, line, line->text, "included files");
        drop_comment(line->text);
        const bool done = ode_is_done(line->text);
        if (done || !*ode_skip(line->text)) {
            free(line);
            *end = NULL, text = done ? "" : text;
        } else if (ode_check_kind(f, line)) {
            end = &line->next;
        } else {
            return false;
        }
    }
    return true;
}

void ode_free_lines(ode_line *line) {
    for (ode_line *next = NULL; line; line = next) {
        next = line->next;
        free(line);
    }
}

bool ode_read_lines(ode_file *f, const char *text) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    ode_line *typed = NULL;
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    const bool ok = gather(f, text, &typed) && write_out(f, typed);
    ode_free_lines(typed);
    return ok;
}
