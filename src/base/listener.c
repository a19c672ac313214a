#include "base/listener.h"

#include <stdarg.h>
#include <stdio.h>

void tell(const listener *to, duffing_level level, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (to->message)
        to->message(to->user, level, line);
}
