/* Python's keywords as settings. */
#pragma once

#include "python/bridge.h"

bool keywords_for_run(const request *r, settings *s, failure *why);

/* It passes over `at`. */
bool keywords_for_plot(const request *r, settings *s, failure *why);
