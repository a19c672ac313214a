/* Choosing the devices that end a sweep first, and opening them. */
#ifndef DUFFING_RUN_CHOICE_H
#define DUFFING_RUN_CHOICE_H

#include "backend/cpu.h"
#include "backend/gpu.h"
#include "base/listener.h"
#include "base/text.h"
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

enum { MAX_GPUS = 32, MAX_CREW = MAX_GPUS * GPU_STREAMS + 1 };

/* Backends, a thread for each. A CPU that helps GPUs comes last. */
typedef struct {
    backend *members[MAX_CREW];
    double speed[MAX_CREW]; /* each one's part of its device's rate */
    int count;
    phrase name;
} crew;

bool choice_open(const plan *p, const workload *w, const listener *to, crew *out, failure *why);
void crew_close(crew *c);

#endif
