/* How the stored configs of two runs differ, in words. */
#pragma once

#include "base/text.h"

/* "it has delta = 0, no ensemble where this run has delta = 0.5, ensemble = 8". */
phrase difference_between(const char *earlier, const char *now);
