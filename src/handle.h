/* What lies behind the public header's handle. */
#ifndef DUFFING_HANDLE_H
#define DUFFING_HANDLE_H

#include "run/run.h"
#include "store/arrays.h"

struct duffing {
    settings settings;
    listener listener;
    run_record record; /* of the last run */
    arrays *results;   /* of the last run, or NULL if it failed */
    failure why;
};

#endif
