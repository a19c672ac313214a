/* One point's place in a job: how its inputs go in, and how its results come out. */
#ifndef DUFFING_RUN_LANE_H
#define DUFFING_RUN_LANE_H

#include "kernels/job.h"
#include "run/steps.h"

typedef struct {
    void *data;
    size_t first;  /* the point's entry in row 0 of its group's block */
    size_t stride; /* from row to row */
    int precision;
    const job_rows *row;
} lane;

/* Everything in a job that follows from the recipe alone. It points to the marks. */
job lane_job(const recipe *r, const mark_list *marks);

/* A point on one rung of the ladder. */
typedef struct {
    const point *point;
    outlook outlook;
    int steps;
} trial;

/* Returns whether the cubic model can run the point. */
bool lane_pack(lane l, const trial *t, const recipe *r);

step_evidence lane_evidence(lane l, const trial *t, const recipe *r);

/* Writes entry i of every dataset. */
void lane_unpack(lane l, const trial *t, const step_evidence *e, status verdict, const recipe *r,
                 const mark_list *marks, results *out, size_t i);

#endif
