/* Other processes that share a run. This one holds the file. */
#ifndef DUFFING_RUN_PARTNERS_H
#define DUFFING_RUN_PARTNERS_H

#include "run/choice.h"
#include "store/depot.h"

struct partners {
    int processes;          /* this one included */
    int on_node, node_size; /* its place among those on the same machine */
    /* Lets the others draw on the depot, and returns when they have all left. */
    bool (*serve)(depot *d, monitor *m, failure *why);
};

#endif
