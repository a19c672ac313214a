/* A run or a drawing, on a thread of its own. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "api/sharing.h"
#include "base/conventions.h"
#include "base/timer.h"
#include "plot/gnuplot.h"
#include "plot/plot.h"
#include "python/keywords.h"
#include "store/verify.h"

typedef struct message {
    struct message *next;
    duffing_level level;
    char line[];
} message;

struct call {
    request asked;
    duffing *d;
    pthread_t thread;
    bool ended;
    failure why;
    _Atomic double progress; /* negative until there is any to show */
    atomic_bool stopped;
    pthread_mutex_t guard; /* of the messages */
    message *heard, **end; /* the first is the last that was heard */
};

static void note_message(void *own, duffing_level level, const char *line) {
    call *c = own;
    const size_t bytes = strlen(line) + 1;
    const bool unwanted = level == DUFFING_NOTE && api_settings(c->d)->quiet;
    message *m = unwanted ? NULL : calloc(1, sizeof *m + bytes);
    if (!m)
        return;
    m->level = level;
    memcpy(m->line, line, bytes);
    pthread_mutex_lock(&c->guard);
    *c->end = m, c->end = &m->next;
    pthread_mutex_unlock(&c->guard);
}

static int note_progress(void *own, double share) {
    call *c = own;
    c->progress = api_settings(c->d)->quiet ? -1 : share;
    return c->stopped;
}

static bool run(call *c) {
    settings *s = api_settings(c->d);
    if (!keywords_for_run(&c->asked, s, &c->why))
        return false;
    duffing_listen(c->d, note_message, note_progress, c);
    const duffing_code code =
        s->output || s->resume ? duffing_run(c->d) : duffing_run_in_memory(c->d);
    failure_set(&c->why, code, "%s", duffing_error(c->d));
    return code == DUFFING_OK;
}

static bool narrow(const request *r, plot_source *from, const listener *to, failure *why) {
    for (const keyword *k = r->keywords; k < r->keywords + r->keyword_count; k++)
        if (strcmp(k->name, "at") == 0 &&
            !selection_narrow(&from->at, &from->file->plan, k->text, to, why))
            return false;
    return true;
}

static reader *open_result(const held_result *h, const listener *to, failure *why) {
    if (h->config)
        return reader_open_held(h, why);
    reader *file = reader_open(h->name, why);
    if (!file && errno == 0)
        why->code = DUFFING_BAD_INPUT;
    if (!file || verify_and_warn(file, to, why))
        return file;
    reader_close(file);
    return NULL;
}

static bool draw(call *c) {
    const request *r = &c->asked;
    const listener to = {.message = note_message, .user = c};
    reader *files[MOST_PLOTTED_FILES] = {0};
    plot_source sources[MOST_PLOTTED_FILES] = {0};
    bool ok = (r->result_count <= MOST_PLOTTED_FILES ||
               REFUSE(&c->why, "a figure takes at most %d results", MOST_PLOTTED_FILES)) &&
              keywords_for_plot(r, api_settings(c->d), &c->why) && gnuplot_find(&c->why);
    for (size_t i = 0; ok && i < r->result_count; i++) {
        sources[i].file = files[i] = open_result(&r->results[i], &to, &c->why);
        ok = files[i] && narrow(r, &sources[i], &to, &c->why);
    }
    ok = ok && plot_files(sources, r->result_count, api_settings(c->d), &to, &c->why);
    for (size_t i = 0; i < MOST_PLOTTED_FILES; i++)
        reader_close(files[i]);
    fflush(stdout); /* which has the figures of format="term" */
    return ok;
}

static void *work(void *own) {
    call *c = own;
    sigset_t interrupt; /* is for Python's thread, and is not to break our system calls */
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupt, NULL);
    const conventions theirs = conventions_put_aside();
    if (c->asked.result_count > 0 ? draw(c) : run(c))
        c->why.code = DUFFING_OK;
    conventions_restore(&theirs);
    return NULL;
}

call *bridge_start(const request *r) {
    call *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->asked = *r, c->progress = -1;
    pthread_mutex_init(&c->guard, NULL);
    if ((c->d = duffing_create()) && (c->heard = calloc(1, sizeof *c->heard))) {
        c->end = &c->heard->next;
        if (pthread_create(&c->thread, NULL, work, c) == 0)
            return c;
    }
    bridge_end(c);
    return NULL;
}

bool bridge_wait(call *c, double seconds) {
    const struct timespec until = timer_deadline(seconds);
    return c->ended = c->ended || pthread_timedjoin_np(c->thread, NULL, &until) == 0;
}

double bridge_progress(const call *c) {
    return c->progress;
}

void bridge_stop(call *c) {
    c->stopped = true;
}

const char *bridge_message(call *c, int *level) {
    pthread_mutex_lock(&c->guard);
    message *next = c->heard->next;
    pthread_mutex_unlock(&c->guard);
    if (!next)
        return NULL;
    free(c->heard);
    c->heard = next, *level = (int)next->level;
    return next->line;
}

const failure *bridge_failure(const call *c) {
    return &c->why;
}

duffing *bridge_handle(const call *c) {
    return c->d;
}

arrays *bridge_results(const call *c) {
    return api_results(c->d);
}

void bridge_end(call *c) {
    for (message *m = c->heard, *next; m; m = next) {
        next = m->next;
        free(m);
    }
    duffing_destroy(c->d);
    pthread_mutex_destroy(&c->guard);
    free(c);
}
