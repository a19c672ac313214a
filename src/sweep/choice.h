/* Choosing the backend that ends a sweep first, and opening it. */
#ifndef DUFFING_SWEEP_CHOICE_H
#define DUFFING_SWEEP_CHOICE_H

#include "backend/cpu.h"
#include "backend/gpu.h"
#include "sweep/listener.h"
#include "sweep/plan.h"

/* The work in a sweep, from a sample of its points. */
typedef struct {
    double steps;        /* of all points together */
    double serial_steps; /* of the longest chain, which no device can share out */
    double chains;
    double links;
    double instructions; /* in one step */
    int precision;
} workload;

workload choice_workload(const plan *p);

/* Estimated seconds. The GPU's include its start-up. */
double choice_cpu_seconds(const workload *w, const cpu_info *cpu, int threads);
double choice_gpu_seconds(const workload *w, const gpu_info *gpu);

/* Backends on one device, a thread for each. */
typedef struct {
    backend *members[GPU_STREAMS];
    int count;
} crew;

bool choice_open(const plan *p, const workload *w, const listener *to, crew *out, failure *why);
void crew_close(crew *c);

#endif
