/* Other processes that share a run. This one holds the file. */
#pragma once

#include "backend/allotment.h"
#include "base/monitor.h"
#include "plan/plan.h"
#include "solve/sink.h"

struct ranks {
    int processes; /* this one included */
    portion own;   /* of its machine */
    /* Lets the others draw on the sink, and returns when they have all left. */
    bool (*serve)(const plan *p, sink *d, monitor *m, failure *why);
};
