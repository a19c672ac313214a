/* Text that is accepted, but that its writer may have meant another way. Each function gives a
 * warning that names both spellings, or else an empty phrase. */
#pragma once

#include "base/text.h"

/* Of a parameter's value in its plain spelling: 0,5*pi or 1.000,5 may be one number. */
phrase doubt_value(const char *text);

/* Of a count or a length of time, where 1.000 may be a thousand. */
phrase doubt_thousands(const char *text);
