/* duffing-mpi: rank 0 is the ordinary command, and the other ranks take tiles from it. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/cli.h"
#include "mpi/wire.h"
#include "plan/config.h"
#include "plan/design.h"
#include "study/ranks.h"
#include "study/tiles.h"

/* What rank 0 tells the others. The config follows, the list of GPUs, and the numbers of any table.
 */
typedef struct {
    size_t config_size, gpus_size; /* the first is 0 if there is no run after all */
    int backend, threads, quiet;
    bool has_design;
    sink sink;
} briefing;

static bool briefed;

static void require(bool enough_memory) {
    if (enough_memory)
        return;
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    exit(EXIT_FAILED);
}

static void brief(int ranks, const briefing *b, const char *config, const char *gpus) {
    briefed = true;
    for (int rank = 1; rank < ranks; rank++) {
        wire_send(rank, TAG_REPLY, b, sizeof *b);
        if (b->config_size) {
            wire_send(rank, TAG_ENTRIES, config, b->config_size);
            wire_send(rank, TAG_ENTRIES, gpus, b->gpus_size);
        }
    }
}

enum { MESSAGE_NUMBERS = MESSAGE_BYTES / sizeof(double) };

static void send_design(int rank, const design *d) {
    for (int i = 0; d && i < d->count; i++)
        for (size_t first = 0; first < d->rows; first += MESSAGE_NUMBERS)
            wire_send(rank, TAG_ENTRIES, d->columns[i].value.list + first,
                      size_min(MESSAGE_NUMBERS, d->rows - first) * sizeof(double));
}

static void receive_design(design *d) {
    require(design_allocate(d, &(failure){0}));
    for (int i = 0; i < d->count; i++)
        for (size_t first = 0; first < d->rows; first += MESSAGE_NUMBERS)
            wire_receive(0, TAG_ENTRIES, d->columns[i].value.list + first,
                         size_min(MESSAGE_NUMBERS, d->rows - first) * sizeof(double));
    design_survey(d);
}

static bool serve(const plan *p, sink *d, monitor *m, failure *why) {
    const settings *s = p->settings;
    const char *gpus = s->gpus ? s->gpus : "";
    char *config = plan_config(p);
    if (!config)
        return NO_MEMORY(why);
    const briefing b = {strlen(config) + 1, strlen(gpus) + 1,  s->backend, s->threads,
                        s->quiet,           s->points != NULL, *d};
    brief(d->processes, &b, config, gpus);
    free(config);
    for (int rank = 1; rank < d->processes; rank++)
        send_design(rank, s->points);
    return wire_serve(d, m, why);
}

/* `user` is the rank. Its devices are not rank 0's, so it speaks of them itself. */
static void print_note(void *user, duffing_level level, const char *line) {
    tell(&(listener){.message = print_message}, level, "rank %d: %s", *(const int *)user, line);
}

static bool take_tiles(int rank, const struct ranks *place, const settings *s, sink known,
                       monitor *m, failure *why) {
    plan p;
    device_set c = {0};
    if (!plan_make(&p, s, why))
        return false;
    const workload work = workload_of(&p);
    remote_sink remote = wire_connect(&p.columns, known, m);
    const listener notes = {.message = s->quiet ? NULL : print_note, .user = &rank};
    const bool ok = devices_open(&p, &work, place, &notes, &c, why) &&
                    tiles_run(&p, &work, &c, &remote.sink, m, why);
    devices_close(&c);
    plan_free(&p);
    return ok;
}

static monitor *watched; /* outlives the handler, which any thread may be running */

/* A scheduler signals every rank. One that died of it would have rank 0 killed in mid-save. */
static void stop(int signal_number) {
    (void)signal_number;
    monitor_stop(watched);
}

static void assist(int rank, const struct ranks *place) {
    monitor *m = watched = monitor_create();
    const struct sigaction handler = {.sa_handler = stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &handler, NULL);
    sigaction(SIGTERM, &handler, NULL);
    briefing b;
    wire_receive(0, TAG_REPLY, &b, sizeof b);
    if (b.config_size == 0)
        return;
    char *config = malloc(b.config_size), *gpus = malloc(b.gpus_size);
    require(config && gpus && m);
    wire_receive(0, TAG_ENTRIES, config, b.config_size);
    wire_receive(0, TAG_ENTRIES, gpus, b.gpus_size);
    settings s;
    failure why;
    settings_init(&s);
    s.backend = b.backend, s.threads = b.threads, s.quiet = b.quiet;
    const bool parsed = config_parse(&s, config, "config", &why);
    require(parsed || !b.has_design); /* rank 0 would wait for ever to send it */
    if (b.has_design)
        receive_design(s.points);
    const bool ok = parsed && (!*gpus || settings_set(&s, option_find("gpus"), gpus, &why)) &&
                    take_tiles(rank, place, &s, b.sink, m, &why);
    wire_leave(monitor_read(m, STEPS_TAKEN), ok ? NULL : &why);
    settings_free(&s);
    free(config);
    free(gpus);
}

static struct ranks find_ranks(void) {
    struct ranks place = {.serve = serve};
    MPI_Comm node;
    MPI_Comm_size(MPI_COMM_WORLD, &place.processes);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int on_node = 0, node_size = 1;
    MPI_Comm_rank(node, &on_node);
    MPI_Comm_size(node, &node_size);
    const allotment own = allotment_read("");
    allotment *all = malloc((size_t)node_size * sizeof *all);
    require(all);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, node);
    place.own = allotment_share(all, node_size, on_node);
    free(all);
    MPI_Comm_free(&node);
    return place;
}

int main(int count, char **words) {
    int provided = 0, rank = 0, outcome = EXIT_DONE;
    MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const struct ranks others = find_ranks();
    if (provided < MPI_THREAD_SERIALIZED) {
        failure why;
        (void)FAIL(&why, "this MPI was built without support for threads");
        outcome = complain(&why);
    } else if (rank == 0) {
        outcome = cli_main(words + 1, &others);
        if (!briefed)
            brief(others.processes, &(briefing){0}, NULL, NULL);
    } else {
        assist(rank, &others);
    }
    MPI_Finalize();
    return outcome;
}
