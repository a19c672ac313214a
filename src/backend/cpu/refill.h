/* Adaptive steps on the CPU. Points need very different numbers of them, so a thread keeps one
 * vector at work, and refills its lanes as their points end. */
#pragma once

#include "backend/backend.h"

bool refill_run(const cpu_kernels *kernels, const batch *b, int threads, monitor *m, failure *why);
