/* Whoever hears of a run. Only the thread that started the run speaks to it. */
#ifndef DUFFING_BASE_LISTENER_H
#define DUFFING_BASE_LISTENER_H

#include "base/failure.h"

/* Either function may be NULL. */
typedef struct {
    duffing_message_fn *message;
    duffing_progress_fn *progress;
    void *user;
} listener;

PRINTF_LIKE(3) void tell(const listener *to, duffing_level level, const char *format, ...);

#endif
