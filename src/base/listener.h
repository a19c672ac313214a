/* Whoever hears of a run. Only the thread that started the run speaks to it. */
#pragma once

#include "base/failure.h"

/* Either function may be NULL. */
typedef struct {
    duffing_message_fn *message;
    duffing_progress_fn *progress;
    void *user;
} listener;

PRINTF_LIKE(3) void tell(const listener *to, duffing_level level, const char *format, ...);
