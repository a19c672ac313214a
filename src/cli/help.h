/* The parts of --help that the man page and the shell completion are made from too. */
#ifndef DUFFING_CLI_HELP_H
#define DUFFING_CLI_HELP_H

#include "options/settings.h"

extern const char help_usage[], help_examples[];
extern const char *const help_topics[TOPIC_MACHINE + 1];

#endif
