/* duffing-mpi: rank 0 is the ordinary command, and the other ranks take tiles from it. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "mpi/wire.h"
#include "options/config.h"
#include "run/partners.h"
#include "run/tiles.h"

/* What rank 0 tells the others. The config follows, and then the list of GPUs. */
typedef struct {
    size_t config_size, gpus_size; /* the first is 0 if there is no run after all */
    int backend, threads;
    depot depot;
} briefing;

static bool briefed;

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

static bool serve(depot *d, monitor *m, failure *why) {
    const plan *p = d->plan;
    const settings *s = p->settings;
    const char *gpus = s->gpus ? s->gpus : "";
    char *config = plan_config(p);
    if (!config)
        return NO_MEMORY(why);
    const briefing b = {strlen(config) + 1, strlen(gpus) + 1, s->backend, s->threads, *d};
    brief(d->processes, &b, config, gpus);
    free(config);
    return wire_serve(d, m, why);
}

static bool take_tiles(const settings *s, depot known, monitor *m, failure *why) {
    plan p;
    crew c = {0};
    if (!plan_make(&p, s, why))
        return false;
    const workload work = choice_workload(&p);
    remote_depot remote = wire_connect(&p, known, m);
    const bool ok = choice_open(&p, &work, &(listener){0}, &c, why) &&
                    tiles_run(&work, &c, &remote.depot, m, why);
    crew_close(&c);
    plan_free(&p);
    return ok;
}

static monitor *watched; /* outlives the handler, which any thread may be running */

/* A scheduler signals every rank. One that died of it would have rank 0 killed in mid-save. */
static void stop(int signal_number) {
    (void)signal_number;
    monitor_stop(watched);
}

static void assist(const struct partners *place) {
    monitor *m = watched = monitor_create();
    const struct sigaction handler = {.sa_handler = stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &handler, NULL);
    sigaction(SIGTERM, &handler, NULL);
    briefing b;
    wire_receive(0, TAG_REPLY, &b, sizeof b);
    if (b.config_size == 0)
        return;
    char *config = malloc(b.config_size), *gpus = malloc(b.gpus_size);
    if (!config || !gpus || !m) {
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
        exit(EXIT_FAILED);
    }
    wire_receive(0, TAG_ENTRIES, config, b.config_size);
    wire_receive(0, TAG_ENTRIES, gpus, b.gpus_size);
    settings s;
    failure why;
    settings_init(&s);
    s.backend = b.backend, s.threads = b.threads, s.partners = place;
    const bool ok = config_parse(&s, config, "config", &why) &&
                    (!*gpus || settings_set(&s, option_find("gpus"), gpus, &why)) &&
                    take_tiles(&s, b.depot, m, &why);
    wire_leave(monitor_kernel_steps(m), ok ? NULL : &why);
    settings_free(&s);
    free(config);
    free(gpus);
}

static struct partners find_partners(void) {
    struct partners place = {.serve = serve};
    MPI_Comm node;
    MPI_Comm_size(MPI_COMM_WORLD, &place.processes);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place.on_node);
    MPI_Comm_size(node, &place.node_size);
    MPI_Comm_free(&node);
    return place;
}

int main(int count, char **words) {
    int provided = 0, rank = 0, outcome = EXIT_DONE;
    MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const struct partners others = find_partners();
    if (provided < MPI_THREAD_SERIALIZED) {
        failure why;
        (void)FAIL(&why, "this MPI was built without support for threads");
        outcome = complain(&why);
    } else if (rank == 0) {
        outcome = cli_main(words + 1, &others);
        if (!briefed)
            brief(others.processes, &(briefing){0}, NULL, NULL);
    } else {
        assist(&others);
    }
    MPI_Finalize();
    return outcome;
}
