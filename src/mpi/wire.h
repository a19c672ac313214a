/* A sink over MPI. Rank 0 holds the file; the other ranks ask, one thread at a time. */
#pragma once

#include <mpi.h>

#include "base/monitor.h"
#include "solve/sink.h"

enum { TAG_REQUEST, TAG_INDICES, TAG_ENTRIES, TAG_REPLY };

typedef enum { ASK_CLAIM, ASK_DELIVER, ASK_PUT, ASK_GET, ASK_LEAVE } request_kind;

/* Indices follow a delivery, a put or a get. Then come a put's entries, or a delivery's, one
 * dataset at a time. */
typedef struct {
    request_kind kind;
    column_id id;
    size_t count;
    double expected, done; /* the rank's progress since its last request */
    double steps;          /* on leaving: how many the rank has taken */
    bool ok; /* and whether it has done its part; if not, a `failure` follows as entries */
} request;

/* A get's entries follow. */
typedef struct {
    bool go_on;
    size_t first, count;
} reply;

enum { MESSAGE_BYTES = 32 << 20 }; /* the most entries in one request, unless one is larger */

/* MPI's own waits spin, and would take a core from the kernels. Returns the sender. */
int wire_await(int source, int tag);

void wire_send(int rank, int tag, const void *bytes, size_t size);
void wire_receive(int rank, int tag, void *bytes, size_t size);

/* On rank 0: answers the others until all have left. */
bool wire_serve(sink *d, monitor *m, failure *why);

/* On the others: `known` has the facts of rank 0's sink. */
typedef struct {
    sink sink;
    monitor *monitor;
} remote_sink;

remote_sink wire_connect(const column_list *columns, sink known, monitor *m);
void wire_leave(double steps, const failure *why);
