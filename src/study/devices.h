/* Choosing the devices that end a sweep first, and opening them. */
#pragma once

#include "backend/cpu/cpu.h"
#include "base/listener.h"
#include "base/text.h"
#include "study/ranks.h"
#include "study/workload.h"

enum { MAX_GPUS = 32, MAX_STREAMS = 8, MAX_DEVICE_SET = MAX_GPUS * MAX_STREAMS + 1 };

/* Backends, a thread for each. A CPU that helps GPUs comes last. */
typedef struct {
    backend *members[MAX_DEVICE_SET];
    double speed[MAX_DEVICE_SET]; /* each one's part of its device's rate */
    int count;
    phrase name;
} device_set;

bool devices_open(const plan *p, const workload *w, const struct ranks *others, const listener *to,
                  device_set *out, failure *why);
void devices_close(device_set *c);
