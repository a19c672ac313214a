/* Copies a template from standard input, and fills its @MARKS@ from the help and the table of
 * options, so that the man page and the completion cannot drift from the program. */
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

static void print_forms(void) {
    for (const char *form = help_usage; (form = strstr(form, "  duffing ")); form++)
        printf("    \"%.*s\"\n", (int)strcspn(form + 2, "\n"), form + 2);
}

static void print_arguments(void) {
    for (const option *o = options; o < options + option_count; o++)
        printf("    [--%s]=\"%s\"\n", o->name, o->choices ? o->choices : o->argument);
}

int main(void) {
    static const struct {
        const char *line;
        void (*print)(void);
    } marks[] = {{"@TITLE@\n", print_title},       {"@USAGE@\n", print_usage},
                 {"@EXAMPLES@\n", print_examples}, {"@OPTIONS@\n", print_options},
                 {"@FORMS@\n", print_forms},       {"@ARGUMENTS@\n", print_arguments}};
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
