#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "base/timer.h"
#include "cli/cli.h"

#define SILENT_SECONDS 0.5

enum { BAR = 30 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier[COUNT_OF(stop_signals)];
static volatile sig_atomic_t stop_asked;

static struct {
    bool wanted, on_screen;
    double began, share;
} meter;

static void ask_to_stop(int signal_number) {
    stop_asked = signal_number;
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
    meter.share = fmax(meter.share, share); /* reruns on finer rungs add to the work */
    const double spent = timer_now() - meter.began;
    if (meter.wanted && spent > SILENT_SECONDS && meter.share > 0) {
        const double left = fmax(1, ceil(spent * (1 - meter.share) / meter.share));
        fprintf(stderr, "\r[%-*.*s] %3.0f%%, about %s left\033[K", BAR, (int)(BAR * meter.share),
                filled, floor(100 * meter.share), text_duration(left).text);
        meter.on_screen = true;
    }
    return stop_asked;
}

void progress_clear(void) {
    if (meter.on_screen)
        fputs("\r\033[K", stderr);
    meter.on_screen = false;
}

void progress_end(void) {
    progress_clear();
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &earlier[i], NULL);
}
