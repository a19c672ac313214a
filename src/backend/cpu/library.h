/* Loads a compiled equation into the process, even from a folder that is mounted noexec. */
#pragma once

#include "base/failure.h"

/* A handle for dlsym and dlclose, or NULL. One thread at a time may call this. */
void *library_open(const char *product, failure *why);
