/* Finds the command that the words ask for. */
#include <errno.h>
#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"

static const struct {
    const char *name;
    int (*carry_out)(char **words);
} commands[] = {{"show", command_show},
                {"plot", command_plot},
                {"bench", command_bench},
                {"devices", command_devices}};

int complain(const failure *why) {
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "duffing: %s\n", why->message);
    if (why->code == DUFFING_INTERRUPTED)
        return EXIT_INTERRUPTED;
    return why->code == DUFFING_BAD_INPUT ? EXIT_USAGE : EXIT_FAILED;
}

void print_message(void *user, duffing_level level, const char *line) {
    if (level != DUFFING_WARNING && user && *(const int *)user)
        return;
    progress_clear();
    if (level == DUFFING_PLAN)
        puts(line);
    fflush(stdout);
    if (level != DUFFING_PLAN)
        fprintf(stderr, "duffing: %s%s\n", level == DUFFING_WARNING ? "warning: " : "", line);
}

static bool answer_at_once(char **words) {
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        const bool everything = strcmp(*word, "--help-all") == 0;
        if (everything || strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0 ||
            (word == words && strcmp(*word, "help") == 0)) {
            help_print(everything);
            return true;
        }
        if (strcmp(*word, "--version") == 0) {
            puts("duffing " DUFFING_VERSION);
            return true;
        }
    }
    return false;
}

static int dispatch(char **words, const struct ranks *others) {
    if (answer_at_once(words))
        return EXIT_DONE;
    if (*words && strcmp(*words, "follow") == 0) {
        *words = "--follow";
        return command_run(words, others);
    }
    suggestion meant = {.wrong = *words};
    if (*words)
        suggest(&meant, "follow");
    for (size_t i = 0; *words && i < COUNT_OF(commands); i++) {
        if (strcmp(*words, commands[i].name) == 0)
            return commands[i].carry_out(words + 1);
        suggest(&meant, commands[i].name);
    }
    if (*words && *meant.nearest.text && **words != '-' && access(*words, F_OK) != 0) {
        failure why;
        (void)REFUSE(&why, "%s is neither a command nor a config; did you mean duffing %s?", *words,
                     meant.nearest.text);
        return complain(&why);
    }
    return command_run(words, others);
}

int cli_main(char **words, const struct ranks *others) {
    signal(SIGXFSZ, SIG_IGN); /* a write past the file-size limit then fails like any other */
    H5dont_atexit();          /* its clean-up can crash after a file has failed to close */
    const int outcome = dispatch(words, others);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return outcome;
    fprintf(stderr, "duffing: cannot write to standard output: %s\n", strerror(errno));
    return outcome == EXIT_DONE ? EXIT_FAILED : outcome;
}
