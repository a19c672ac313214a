/* What lies behind the public header's handle. */
#ifndef DUFFING_HANDLE_H
#define DUFFING_HANDLE_H

#include "sweep/run.h"

struct duffing {
    settings settings;
    listener listener;
    run_record record; /* of the last run */
    failure why;
};

#endif
