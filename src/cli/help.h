/* The parts of --help that the man page and the shell completion are made from too. */
#pragma once

#include "plan/settings.h"

extern const char help_usage[], help_examples[];
extern const char *const help_topics[TOPIC_FIGURES + 1];
