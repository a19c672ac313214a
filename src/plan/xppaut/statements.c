/* What each line declares. Formulas are read later, once all names are known. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plan/xppaut/file.h"

/* `at` follows the command's word. */
typedef bool command_reader(ode_file *f, const ode_line *line, const char *at);

/* A command is a word and a blank, with no = next. NULL if the line is none. */
static const char *after_command(const char *text) {
    const char *word = ode_skip(text), *end = word + strcspn(word, " \t\r=/'(");
    const char *rest = ode_skip(end);
    return isalpha((unsigned char)*word) && (rest > end || !*end) && *rest != '=' ? rest : NULL;
}

bool ode_is_done(const char *text) {
    return after_command(text) && tolower((unsigned char)*ode_skip(text)) == 'd' &&
           !strchr(text, '=');
}

/* What follows the letters of `form`, which may stand apart; or NULL. */
static const char *after_form(const char *c, const char *form) {
    for (; *form; form++, c++)
        if (c = ode_skip(c), tolower((unsigned char)*c) != *form)
            return NULL;
    return ode_skip(c);
}

/* XPPAUT takes the number that a value begins with, and silently drops the rest. */
static bool take_number(ode_file *f, const ode_line *line, const char **at, const char *ends,
                        double *out) {
    const char *digits = *at + (**at == '-' || **at == '+'), *end = ode_number_end(digits);
    *out = end > digits ? strtod(*at, NULL) : 0;
    if (end == digits || !strchr(ends, *end))
        return ODE_MISTAKE(f, line, end,
                           "only a plain number can stand here, as XPPAUT would drop the rest; a "
                           "parameter's formula is written !a=1/3");
    if (!isfinite(*out))
        return ODE_MISTAKE(f, line, *at, "this number is too large");
    *at = end;
    return true;
}

typedef bool entry_taker(ode_file *f, ode_place name, size_t length, double number);

/* a=1, b = 2 c: a name without a value gets 0. */
static bool read_list(ode_file *f, const ode_line *line, const char *at, entry_taker *take) {
    static const char partings[] = " \t\r,;";
    while (*(at += strspn(at, partings))) {
        const ode_place name = {line, at};
        const size_t length = ode_name_length(at);
        const char *number = after_form(at + length, "=");
        double value = 0;
        if (length == 0 || (!number && !strchr(partings, at[length])))
            return ODE_MISTAKE(f, line, at + length, "a list has the form a=1, b=2");
        at = number ? number : at + length;
        if ((number && !take_number(f, line, &at, partings, &value)) ||
            !take(f, name, length, value))
            return false;
    }
    return true;
}

static bool take_parameter(ode_file *f, ode_place name, size_t length, double number) {
    ode_item *item = ode_declare(f, ITEM_PARAMETER, name, length);
    return item && (item->value = number, true);
}

static bool take_noise(ode_file *f, ode_place name, size_t length, double number) {
    (void)number;
    ode_item *item = ode_declare(f, ITEM_NOISE, name, length);
    return item && (item->value = ++f->noise_count, true);
}

static ode_item *find_started(ode_file *f, ode_place name, size_t length) {
    ode_item *item = ode_find(f, name.at, length);
    if (item && item->kind == ITEM_VARIABLE)
        return item;
    ode_point_out(f, name, "%.*s has no differential equation, and so no start", (int)length,
                  name.at);
    return NULL;
}

/* The last one counts, but an array's formula wins wherever it stands. */
static bool take_start(ode_file *f, ode_place name, size_t length, double number) {
    ode_item *item = find_started(f, name, length);
    if (item && !item->start_is_formula)
        item->start = name, item->value = number;
    return item;
}

static bool read_parameters(ode_file *f, const ode_line *line, const char *at) {
    return read_list(f, line, at, take_parameter);
}

static bool read_noises(ode_file *f, const ode_line *line, const char *at) {
    return read_list(f, line, at, take_noise);
}

static bool declare(ode_file *f, item_kind kind, ode_place name, size_t length, const char *body) {
    ode_item *item = ode_declare(f, kind, name, length);
    return item && (item->body = body, true);
}

static bool read_auxiliary(ode_file *f, const ode_line *line, const char *at) {
    const size_t length = strcspn(at, " \t=");
    const char *body = after_form(at + length, "=");
    return body ? declare(f, ITEM_AUXILIARY, (ode_place){line, at}, length, body)
                : ODE_MISTAKE(f, line, at + length, "an = is missing here, as in aux r=x+y");
}

static bool read_event(ode_file *f, const ode_line *line, const char *at) {
    const char *body = at;
    double sign = 0;
    if (!isdigit((unsigned char)at[*at == '-' || *at == '+']) ||
        !take_number(f, line, &body, " \t{", &sign) || (sign != 0 && fabs(sign) != 1))
        return ODE_MISTAKE(f, line, at, "a sign is missing here, as in global 1 x-1 {x=0}");
    if (sign == 0)
        return ODE_LACKS(f, line, at, "events of sign 0, which wait for an exact zero,");
    ode_item *item = ode_declare(f, ITEM_EVENT, (ode_place){line, at}, 0);
    return item && (item->body = ode_skip(body), item->value = sign, true);
}

/* XPPAUT goes by a word's first letters. A row with neither a reader nor a lack is passed over:
 * `init` until all variables are known, and the rest as it has no bearing on an orbit. */
static const struct command {
    const char *beginning;
    command_reader *read;
    const char *lack;
} commands[] = {
    {"p", read_parameters, NULL},
    {"n", read_parameters, NULL},
    {"w", read_noises, NULL},
    {"au", read_auxiliary, NULL},
    {"gr", NULL, "groups"},
    {"g", read_event, NULL},
    {"i", NULL, NULL},
    {"b", NULL, NULL},
    {"se", NULL, NULL},
    {"on", NULL, NULL},
    {"o", NULL, "files of options"},
    {"ta", NULL, "tables"},
    {"ma", NULL, "Markov chains"},
    {"so", NULL, "algebraic equations (solve)"},
    {"sp", NULL, "special functions (convolutions and networks)"},
    {"ve", NULL, "vectors"},
    {"v", NULL, "Volterra integral equations"},
    {"ex", NULL, "exports to compiled libraries"},
};

static const struct command *find_command(const char *word) {
    for (const struct command *c = commands; c < commands + COUNT_OF(commands); c++)
        if (strncasecmp(word, c->beginning, strlen(c->beginning)) == 0)
            return c;
    return NULL;
}

/* int{...} or int[mu]{...} */
static const char *find_integral(const char *text) {
    for (const char *c = text; *c; c += 1 + strspn(c + 1, ode_name_length(c) ? ODE_LETTERS : ""))
        if (ode_is_word(c, ode_name_length(c), "int") &&
            (c[3] == '{' || (c[3] == '[' && after_form(c + 4 + strcspn(c + 4, "[]"), "]{"))))
            return c;
    return NULL;
}

/* x[3](0)=1 */
static bool is_start_of_one_element(const char *text) {
    const char *index = after_form(text + ode_name_length(text), "[");
    return index && after_form(index + strspn(index, "0123456789"), "](0)=");
}

bool ode_check_kind(ode_file *f, const ode_line *line) {
    const char *text = ode_skip(line->text), *integral = find_integral(text);
    const struct command *command = after_command(text) ? find_command(text) : NULL;
    if (*text == '@' || *text == '%')
        return true;
    if (command && command->lack)
        return ODE_LACKS(f, line, text, command->lack);
    if (integral)
        return ODE_LACKS(f, line, integral, "Volterra integral equations");
    if (after_form(text, "0="))
        return ODE_LACKS(f, line, text, "algebraic equations (0=)");
    if (isdigit((unsigned char)*text) && line->number == 1)
        return ODE_LACKS(f, line, text, "files of the old style, which begin with a count,");
    return !is_start_of_one_element(text) ||
           ODE_MISTAKE(f, line, text, "XPPAUT ignores this start; write it as x3(0)=1");
}

/* From after the bracket. */
static bool read_function(ode_file *f, ode_place name, size_t length, const char *at) {
    ode_item *item = ode_declare(f, ITEM_FUNCTION, name, length);
    if (!item)
        return false;
    item->arguments = at;
    for (const char *next = at; next; next = after_form(at, ",")) {
        const size_t letters = ode_name_length(next);
        if (letters == 0)
            return ODE_MISTAKE(f, name.line, next, "a function's arguments are names");
        if (item->argument_count++ == MAX_LOCALS)
            return ODE_MISTAKE(f, name.line, next, "the arguments are over the limit of %d",
                               MAX_LOCALS);
        at = next + letters;
    }
    return (item->body = after_form(at, ")=")) ||
           ODE_MISTAKE(f, name.line, at, "a function has the form f(x,y)=x+y");
}

/* After dx, whatever the time is called there. */
static const char *after_leibniz(const char *c) {
    c = after_form(c, "/d");
    return c ? after_form(c + ode_name_length(c), "=") : NULL;
}

static bool read_assignment(ode_file *f, const ode_line *line) {
    const bool derived = *line->text == '!';
    const ode_place name = {line, ode_skip(line->text + derived)};
    const size_t length = ode_name_length(name.at);
    const char *rest = name.at + length, *body = after_form(rest, "=");
    if (body)
        return declare(f, derived ? ITEM_DERIVED : ITEM_FIXED, name, length, body);
    if (derived)
        return ODE_MISTAKE(f, line, rest, "a derived parameter has the form !a=2*b");
    if ((body = after_form(rest, "'=")))
        return declare(f, ITEM_VARIABLE, name, length, body);
    if ((body = after_form(rest, "(t+1)=")))
        return f->has_next = true, declare(f, ITEM_VARIABLE, name, length, body);
    if (tolower((unsigned char)*name.at) == 'd' && (body = after_leibniz(rest)))
        return declare(f, ITEM_VARIABLE, (ode_place){line, name.at + 1},
                       ode_name_length(name.at + 1), body);
    if (after_form(rest, "''"))
        return ODE_MISTAKE(f, line, rest,
                           "XPPAUT has first derivatives only; write x'=v and v'=...");
    if (*rest == '(')
        return after_form(rest, "(0)=") || read_function(f, name, length, ode_skip(rest + 1));
    return ODE_MISTAKE(f, line, rest,
                       "this is no statement; they have forms such as x'=-a*x and par a=1");
}

static bool read_declaration(ode_file *f, const ode_line *line) {
    const char *rest = after_command(line->text);
    if (*line->text == '@')
        return ode_read_options(f, line);
    if (!rest)
        return read_assignment(f, line);
    const struct command *command = find_command(line->text);
    if (!command || *rest == '\'' || *rest == '/' || (*rest == '(' && *command->beginning != 'b'))
        return ODE_MISTAKE(f, line, line->text,
                           "unknown statement %.*s; a word before a blank is one such as par, "
                           "init, aux or global",
                           (int)strcspn(line->text, " \t"), line->text);
    return !command->read || command->read(f, line, rest);
}

/* The start that XPPAUT makes of a history: the number that it begins with, or else 0. */
static double leading_number(const char *text) {
    const char *digits = text + (*text == '-');
    return ode_number_end(digits) > digits ? strtod(text, NULL) : 0;
}

/* Only an array's start is a formula. In any other, a formula is a delay's history. */
static bool read_start(ode_file *f, const ode_line *line) {
    const ode_place name = {line, line->text};
    const size_t length = ode_name_length(name.at);
    const char *list = after_command(name.at), *body = after_form(name.at + length, "(0)=");
    double number = 0;
    if (list)
        return tolower((unsigned char)*name.at) != 'i' || read_list(f, line, list, take_start);
    if (!body)
        return true;
    ode_item *item = find_started(f, name, length);
    if (!item)
        return false;
    item->history = (ode_place){line, body};
    if (line->has_range)
        return item->start = item->history, item->start_is_formula = true;
    const char *end = body;
    if (f->has_delays)
        return take_start(f, name, length, leading_number(body));
    if (!take_number(f, line, &end, " \t\r,;", &number) || end[strspn(end, " \t\r,;")])
        return ODE_MISTAKE(f, line, body,
                           "a start must be a plain number: XPPAUT takes a formula here only as "
                           "the history of a delay");
    return take_start(f, name, length, number);
}

bool ode_read_declarations(ode_file *f) {
    for (const ode_line *line = f->lines; line; line = line->next)
        if (!read_declaration(f, line))
            return false;
    return f->variable_count > 0 ||
           REFUSE(f->why, "there is no differential equation in it; write one as x'=-x");
}

bool ode_read_starts(ode_file *f) {
    for (const ode_line *line = f->lines; line; line = line->next)
        if (!read_start(f, line))
            return false;
    return true;
}
