/* What our own programs need beyond the public header. */
#pragma once

#include "store/arrays.h"

struct ranks;

/* The handle's runs are shared with these processes, which must outlive it. NULL for none. */
void api_share_runs(duffing *d, const struct ranks *others);

settings *api_settings(duffing *d);

/* Of the last run, or NULL. */
arrays *api_results(duffing *d);
