/* Configs: flat `key = value` lines with the flags' names, and comments after # or ;. */
#pragma once

#include "plan/settings.h"

bool config_read(settings *s, const char *path, failure *why);

/* The text is UTF-8. `origin` names the text in messages. */
bool config_parse(settings *s, const char *text, const char *origin, failure *why);

/* Prints a config that config_text gave, with the rows of `table` in place of their summary. */
void config_print_whole(const char *config, const struct design *table, FILE *out);

/* Every setting that bears on the results, with the axes in their order and a summary of any table.
 * The caller frees it; NULL if there is no memory. */
char *config_text(const settings *s, const ode_system *system, unsigned kind);
