/* Copies a template from standard input, and fills its @MARKS@ from the help and the table of
 * options, so that the man page, the completion and docs/options.md cannot drift from the
 * program. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/help.h"

static void print_roff(const char *text) {
    for (const char *c = text; *c; c++)
        if (*c == '-')
            fputs("\\-", stdout);
        else if (*c == '\'')
            fputs("\\(aq", stdout);
        else if (*c == '^')
            fputs("\\(ha", stdout);
        else
            putchar(*c);
}

static void print_title(void) {
    puts(".TH DUFFING 1 \"\" \"duffing " DUFFING_VERSION "\"");
}

static void print_usage(void) {
    print_roff(help_usage);
}

static void print_examples(void) {
    print_roff(help_examples);
}

static void print_option(const option *o) {
    phrase entry = {0};
    phrase_add(&entry, ".TP\n\\fB--%s\\fR%s%s\n%s", o->name, *o->argument ? " " : "", o->argument,
               o->help);
    if (o->initial)
        phrase_add(&entry, " [%s]", o->initial);
    print_roff(entry.text);
    putchar('\n');
}

static void print_options(void) {
    for (option_topic topic = 0; topic < COUNT_OF(help_topics); topic++) {
        printf(".SS %s\n", help_topics[topic]);
        for (const option *o = options; o < options + option_count; o++)
            if (o->topic == topic)
                print_option(o);
    }
}

/* A bar would end the cell of a Markdown table. */
static void print_cell(const char *text) {
    putchar(' ');
    for (const char *c = text; *c; c++)
        if (*c == '|')
            fputs("\\|", stdout);
        else
            putchar(*c);
    fputs(*text ? " |" : "|", stdout);
}

static phrase range_of(const option *o) {
    phrase range = {0};
    if (o->kind == OPTION_CHOICE)
        phrase_add(&range, "`%s`", option_choices(o).text);
    else if (o->most == DBL_MAX && o->least > -DBL_MAX)
        phrase_add(&range, "%.7g or more", o->least);
    else if (o->most < DBL_MAX && o->least < o->most)
        phrase_add(&range, "%.7g to %.7g", o->least, o->most);
    return range;
}

static phrase equations_of(const option *o) {
    static const struct {
        unsigned bit;
        const char *name;
    } kinds[] = {
        {FOR_BUILT_IN, "built-in"}, {FOR_FORCED, "forced"}, {FOR_FLOW, "flow"}, {FOR_MAP, "map"}};
    _Static_assert(COUNT_OF(kinds) == MODEL_KINDS + 1, "each kind of model needs a name here");
    phrase names = {0};
    for (size_t i = 0; i < COUNT_OF(kinds) && o->applies != FOR_ALL; i++)
        if (o->applies & kinds[i].bit)
            phrase_add(&names, "%s%s", *names.text ? ", " : "", kinds[i].name);
    return names;
}

/* A default that is no plain value stands in brackets at the end of the help. */
static void print_row(const option *o) {
    phrase flag = {0}, meaning = {0}, initial = {0};
    const int length = (int)strcspn(o->help, "[");
    phrase_add(&flag, "`--%s%s%s`", o->name, *o->argument ? " " : "", o->argument);
    phrase_add(&meaning, "%.*s", o->help[length] ? length - 1 : length, o->help);
    if (o->initial)
        phrase_add(&initial, "%s", o->initial);
    else if (o->help[length])
        phrase_add(&initial, "%.*s", (int)strcspn(o->help + length + 1, "]"), o->help + length + 1);
    const phrase cells[] = {flag, meaning, range_of(o), initial, equations_of(o)};
    putchar('|');
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        print_cell(cells[i].text);
    putchar('\n');
}

static void print_tables(void) {
    for (option_topic topic = 0; topic < COUNT_OF(help_topics); topic++) {
        printf("\n## %s\n\n", help_topics[topic]);
        puts("| option | meaning | range | default | only for |\n| --- | --- | --- | --- | --- |");
        for (const option *o = options; o < options + option_count; o++)
            if (o->topic == topic)
                print_row(o);
    }
}

static void print_forms(void) {
    for (const char *form = help_usage; (form = strstr(form, "  duffing ")); form++)
        printf("    \"%.*s\"\n", (int)strcspn(form + 2, "\n"), form + 2);
}

static void print_arguments(void) {
    for (const option *o = options; o < options + option_count; o++)
        printf("    [--%s]='%s'\n", o->name,
               o->kind == OPTION_CHOICE ? option_choices(o).text : o->argument);
}

static void print_plot_flags(void) {
    for (const option *o = options; o < options + option_count; o++)
        if (o->topic == TOPIC_FIGURES)
            printf("    --%s\n", o->name);
}

int main(void) {
    static const struct {
        const char *line;
        void (*print)(void);
    } marks[] = {{"@TITLE@\n", print_title},       {"@USAGE@\n", print_usage},
                 {"@EXAMPLES@\n", print_examples}, {"@OPTIONS@\n", print_options},
                 {"@FORMS@\n", print_forms},       {"@ARGUMENTS@\n", print_arguments},
                 {"@TABLES@\n", print_tables},     {"@PLOT_FLAGS@\n", print_plot_flags}};
    for (phrase line; fgets(line.text, sizeof line.text, stdin);) {
        size_t i = 0;
        while (i < COUNT_OF(marks) && strcmp(line.text, marks[i].line) != 0)
            i++;
        if (i < COUNT_OF(marks))
            marks[i].print();
        else
            fputs(line.text, stdout);
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
