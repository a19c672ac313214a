/* What our own programs need beyond the public header. */
#pragma once

#include "plan/settings.h"

struct ranks;

/* The handle's runs are shared with these processes, which must outlive it. NULL for none. */
void api_share_runs(duffing *d, const struct ranks *others);

const settings *api_settings(const duffing *d);
