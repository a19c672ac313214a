/* duffing follow: from a table's plan to its rows. */
#pragma once

#include "base/listener.h"
#include "base/monitor.h"
#include "plan/plan.h"
#include "solve/results.h"

typedef struct {
    results rows; /* with the plan's columns */
    phrase device;
    bool overfull; /* there were more branches than these */
} followed_table;

/* Gives the plan its number of rows. The caller frees the table, whatever the outcome. */
bool follow_run(plan *p, monitor *m, followed_table *out, failure *why);
void follow_free(followed_table *t);

/* What a user should know before the run, and after it. */
void follow_advise(const plan *p, const listener *to);
void follow_warn(const plan *p, const followed_table *t, const listener *to);
