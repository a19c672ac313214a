/* --help and --help-all, from the table of options. */
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"

const char help_usage[] =
    "Is x'' + delta x' + alpha x + beta x^3 = gamma F(omega t + phase) chaotic?\n"
    "Usage: duffing [CONFIG.ini] [options]     run a sweep; flags override the config\n"
    "       duffing follow [CONFIG.ini] [options]   unstable orbits and bifurcations\n"
    "       duffing show FILE [--at omega=1.88] [--csv | --config]\n"
    "       duffing plot FILE... [--at omega=1.88] [--format TYPE] [--y NAME] ...\n"
    "       duffing bench [--csv] [--threads N] [--backend cpu] [--no-plot]\n"
    "       duffing devices\n"
    "A value V is a number (2*pi), a list (0.2,0.28) or a range FROM:TO:COUNT[:log].\n";

const char help_examples[] =
    "  duffing --omega 0.1:3.0:4096                                  a sweep\n"
    "  duffing --omega 1 --delta 0.05 --gamma 7.5 --x0 2.5           Ueda's attractor\n"
    "  duffing --omega 0.5:2.5:128 --gamma 0:10:128 --delta 0.1      a chart\n"
    "  duffing --omega 0.5:1:256 --equation \"x'' = cos(omega*t) - sin(x) - x'/2\"\n";

const char *const help_topics[] = {[TOPIC_EQUATION] = "The equation",
                                   [TOPIC_TYPED] = "Your own equation",
                                   [TOPIC_RUN] = "The run",
                                   [TOPIC_STUDY] = "Studies",
                                   [TOPIC_MACHINE] = "Machine and files",
                                   [TOPIC_FIGURES] = "Figures"};

static void print_option(const option *o) {
    phrase flag = {0};
    phrase_add(&flag, "--%s %s", o->name, o->argument);
    printf("  %-20s %s", flag.text, o->help);
    if (o->initial)
        printf(" [%s]", o->initial);
    putchar('\n');
}

/* The topic's flags alone, in lines that fit a terminal. */
static void print_names(option_topic topic) {
    enum { WIDTH = 80 };
    int column = printf("%s:", help_topics[topic]);
    for (const option *o = options; o < options + option_count; o++) {
        if (o->topic != topic)
            continue;
        if (column + (int)strlen(" --") + (int)strlen(o->name) > WIDTH)
            column = printf("\n ") - 1;
        column += printf(" --%s", o->name);
    }
    putchar('\n');
}

void help_print(bool everything) {
    fputs(help_usage, stdout);
    for (option_topic topic = 0; topic < COUNT_OF(help_topics); topic++) {
        if (!everything) {
            print_names(topic);
            continue;
        }
        printf("\n%s:\n", help_topics[topic]);
        for (const option *o = options; o < options + option_count; o++)
            if (o->topic == topic)
                print_option(o);
    }
    printf("%sExamples:\n%s",
           everything ? "\n" : "Only --omega is required; duffing --help-all explains each. ",
           help_examples);
}
