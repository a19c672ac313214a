#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "base/timer.h"
#include "cli/cli.h"

#define SILENT_SECONDS 0.5

enum { BAR = 30 };

/* A run that is asked to stop gets this many seconds to notice, and then this many to save its
 * work. A file survives a kill at any moment, so after that, or on another Ctrl-C, it just ends. */
enum { SECONDS_TO_NOTICE = 2, SECONDS_TO_SAVE = 10 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier[COUNT_OF(stop_signals)];
static volatile sig_atomic_t stop_asked, stop_noticed;

static struct {
    bool wanted, on_screen;
    double began, share;
} meter;

static void end_at_once(int signal_number) {
    static const char message[] = "duffing: interrupted; --resume goes on from what was saved\n";
    (void)signal_number, (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_INTERRUPTED);
}

static void ask_to_stop(int signal_number) {
    if (stop_noticed && signal_number == SIGINT)
        end_at_once(signal_number);
    if (!stop_asked) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_at_once}, NULL);
        alarm(SECONDS_TO_NOTICE);
    }
    stop_asked = 1;
}

void progress_begin(bool quiet) {
    meter.wanted = !quiet && isatty(STDERR_FILENO);
    meter.began = 0, meter.share = 0;
    const struct sigaction handler = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &earlier[i]);
        if (stop_signals[i] != SIGHUP || earlier[i].sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stop_signals[i], &handler, NULL);
    }
}

int progress_show(void *user, double share) {
    static const char filled[BAR + 1] = "##############################";
    (void)user;
    meter.began = meter.began > 0 ? meter.began : timer_now();
    meter.share = fmax(meter.share, share); /* reruns with finer steps add to the work */
    const double spent = timer_now() - meter.began;
    if (meter.wanted && spent > SILENT_SECONDS && meter.share > 0) {
        const double left = fmax(1, ceil(spent * (1 - meter.share) / meter.share));
        fprintf(stderr, "\r[%-*.*s] %3.0f%%, about %s left\033[K", BAR, (int)(BAR * meter.share),
                filled, floor(100 * meter.share), text_duration(left).text);
        meter.on_screen = true;
    }
    if (stop_asked && !stop_noticed) {
        stop_noticed = 1;
        alarm(SECONDS_TO_SAVE);
    }
    return stop_noticed;
}

void progress_clear(void) {
    if (meter.on_screen)
        fputs("\r\033[K", stderr);
    meter.on_screen = false;
}

bool progress_end(void) {
    progress_clear();
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &earlier[i], NULL);
    alarm(0);
    return stop_asked;
}
