/* A caller's own locale and arithmetic, which are put aside during a call. A decimal comma would
 * change what is read, and a rounding mode or -ffast-math's flush to zero would change the bits. */
#pragma once

#include <fenv.h>
#include <locale.h>

typedef struct {
    locale_t locale;
    fenv_t arithmetic;
} conventions;

static inline conventions conventions_put_aside(void) {
    conventions own = {.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    fegetenv(&own.arithmetic);
    fesetenv(FE_DFL_ENV);
    return own;
}

static inline void conventions_restore(const conventions *own) {
    const locale_t plain = uselocale(own->locale);
    if (plain != own->locale)
        freelocale(plain);
    fesetenv(&own->arithmetic);
}
