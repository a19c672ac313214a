#include "run/choice.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "run/partners.h"
#include "run/steps.h"

/* Measured with `duffing bench`; see docs/performance.md. */
#define GPU_START_SECONDS 0.35
#define GPU_BATCH_SECONDS 2e-4 /* copies and launches */
#define GPU_POINT_SECONDS 2e-7 /* a point's way there and back */
#define BEST_GPU_RATE 1.7e13
/* The CPU joins in if it adds this share to the speed. Less would go into serving the GPUs. */
#define WORTH_HELP 0.1

enum { SAMPLE = 61, SHARED_TILE = 65536 };

workload choice_workload(const plan *p) {
    const size_t count = p->points < SAMPLE ? p->points : SAMPLE;
    double sum = 0, most = 0, coefficients[MAX_COEFFICIENTS];
    bool cubic = true;
    for (size_t i = 0; i < count; i++) {
        point sample;
        plan_point(p, count > 1 ? (p->points - 1) * i / (count - 1) : 0, &sample);
        const outlook ahead = model_outlook(&p->recipe, &sample);
        const int steps =
            sample.steps == AUTOMATIC ? steps_first_guess(&ahead, &p->recipe) : sample.steps;
        sum += steps, most = fmax(most, steps);
        cubic = cubic && model_coefficients(&p->recipe, &sample, coefficients);
    }
    const double links = (double)plan_links(p), periods = recipe_length(&p->recipe);
    const double mean = sum / (double)count;
    const int noise = p->settings->parameters[PARAMETER_NOISE].to > 0 ? WITH_NOISE : 0;
    return (workload){
        .steps = mean * periods * (double)p->points,
        .serial_steps = (links > 1 ? mean : most) * periods * links,
        .chains = (double)plan_chains(p),
        .links = links,
        .instructions = model_instructions(&p->recipe, cubic && !noise, p->recipe.lyapunov | noise),
        .precision = p->recipe.precision};
}

/* What this process may use. */
typedef struct {
    workload work; /* its part */
    cpu_info cpu;
    int threads;
    int gpus[MAX_GPUS], gpu_count;
} means;

static double seconds_at(const pace *speed, const workload *w, int devices) {
    return pace_seconds(speed, w->precision, w->steps * w->instructions / devices,
                        w->serial_steps * w->instructions);
}

static pace own_cpu_pace(const means *m) {
    return cpu_pace(m->cpu.isa, m->threads < m->cpu.cores ? m->threads : m->cpu.cores);
}

/* Start-up included. */
static double gpu_seconds(const workload *w, const gpu_info *gpu, int devices) {
    const pace speed = gpu_pace(gpu);
    return GPU_START_SECONDS + seconds_at(&speed, w, devices) +
           w->links * (GPU_BATCH_SECONDS + w->chains * GPU_POINT_SECONDS);
}

static bool parse_gpus(const char *text, means *m, failure *why) {
    for (const char *next = text;; next++) {
        char *end = NULL;
        const long number = strtol(next, &end, 10);
        if (end == next || number < 0 || number > INT16_MAX || (*end && *end != ','))
            return REFUSE(
                why, "--gpus %.60s: list the numbers that duffing devices shows, as in 0,1", text);
        if (m->gpu_count == MAX_GPUS)
            return REFUSE(why, "--gpus: the list is over the limit of %d", MAX_GPUS);
        m->gpus[m->gpu_count++] = (int)number;
        next = end;
        if (!*next)
            return true;
    }
}

/* The listed GPUs or else all, shared out among the processes on this machine. */
static bool find_gpus(const settings *s, means *m, failure *why) {
    int present = 0;
    if (!gpu_count(&present, why))
        return false;
    for (int i = 0; i < m->gpu_count; i++)
        if (m->gpus[i] >= present)
            return REFUSE(why, "there is no GPU %d; duffing devices shows the %d that there %s",
                          m->gpus[i], present, present == 1 ? "is" : "are");
    for (; !s->gpus && m->gpu_count < present && m->gpu_count < MAX_GPUS; m->gpu_count++)
        m->gpus[m->gpu_count] = m->gpu_count;
    const int first = s->partners ? s->partners->on_node % m->gpu_count : 0;
    const int stride = s->partners ? s->partners->node_size : 1;
    int kept = 0;
    for (int i = first; i < m->gpu_count; i += stride)
        m->gpus[kept++] = m->gpus[i];
    /* A further GPU is not worth starting for less than a tile. */
    m->gpu_count = (int)fmin(kept, s->gpus ? kept : ceil(m->work.chains / SHARED_TILE * 4));
    return true;
}

void crew_close(crew *c) {
    while (c->count > 0) {
        backend *member = c->members[--c->count];
        member->close(member);
    }
}

static bool enlist(crew *c, backend *member, int precision, int streams) {
    if (!member) {
        crew_close(c);
        return false;
    }
    c->speed[c->count] = member->pace.rate[precision] / streams;
    c->members[c->count++] = member;
    return true;
}

/* Several streams pay only where there are several tiles. */
static bool open_gpus(const means *m, crew *out, failure *why) {
    const int streams = (int)fmin(GPU_STREAMS, ceil(m->work.chains / m->gpu_count / SHARED_TILE));
    const int all = streams * m->gpu_count;
    for (int i = 0; i < all; i++)
        if (!enlist(out, gpu_open(m->gpus[i / streams], (m->threads + all - 1) / all, why),
                    m->work.precision, streams))
            return false;
    for (int i = 0; i < all; i += streams)
        phrase_add(&out->name, "%s%s", i ? " + " : "", out->members[i]->name);
    return true;
}

static bool open_cpu(const means *m, int threads, crew *out, failure *why) {
    if (!enlist(out, cpu_open(m->cpu.isa, threads, why), m->work.precision, 1))
        return false;
    phrase_add(&out->name, "%s%s", out->count > 1 ? " + " : "", out->members[out->count - 1]->name);
    return true;
}

/* A GPU's speed is known only once it has started, so the first question is whether any could
 * win. */
static bool gpus_win(const settings *s, means *m, failure *why) {
    const pace cpu = own_cpu_pace(m);
    const double cpu_seconds = seconds_at(&cpu, &m->work, 1);
    gpu_info gpu = {.rate = {BEST_GPU_RATE, 2 * BEST_GPU_RATE}, .multiprocessors = 1};
    if (gpu_seconds(&m->work, &gpu, 1) >= cpu_seconds)
        return gpu_driver_present(why) &&
               FAIL(why, "it finishes this sweep sooner than a GPU, start-up counted");
    if (!find_gpus(s, m, why) || !gpu_describe(m->gpus[0], &gpu, why))
        return false;
    const pace speed = gpu_pace(&gpu);
    const bool shareable = m->work.chains > SHARED_TILE &&
                           speed.rate[m->work.precision] > WORTH_HELP * cpu.rate[m->work.precision];
    return shareable ||
           gpu_seconds(&m->work, &gpu, m->gpu_count) - GPU_START_SECONDS / 2 < cpu_seconds ||
           FAIL(why, "it is faster at this precision than the %s", gpu.name);
}

/* Whether its share would still leave the GPUs full. DUFFING_SHARE makes it help regardless. */
static bool cpu_helps(const means *m, const crew *gpus) {
    double speed = 0, round = 0;
    for (int i = 0; i < gpus->count; i++)
        speed += gpus->speed[i], round += (double)gpus->members[i]->round;
    return getenv("DUFFING_SHARE") ||
           (own_cpu_pace(m).rate[m->work.precision] > WORTH_HELP * speed &&
            m->work.chains > 4 * round);
}

static bool take_stock(const settings *s, const workload *w, means *m, failure *why) {
    *m = (means){.work = *w};
    if (!cpu_describe(&m->cpu, why) || (s->gpus && !parse_gpus(s->gpus, m, why)))
        return false;
    if (s->gpus && s->backend == BACKEND_CPU)
        return REFUSE(why, "--gpus does not apply to --backend cpu");
    m->threads = s->threads == AUTOMATIC ? m->cpu.threads : s->threads;
    if (!s->partners)
        return true;
    m->work.steps /= s->partners->processes, m->work.chains /= s->partners->processes;
    const double fair = floor((double)sysconf(_SC_NPROCESSORS_ONLN) / s->partners->node_size);
    if (s->threads == AUTOMATIC)
        m->threads = (int)fmax(1, fmin(m->threads, fair));
    return true;
}

bool choice_open(const plan *p, const workload *w, const listener *to, crew *out, failure *why) {
    const settings *s = p->settings;
    means m;
    failure cause;
    *out = (crew){0};
    if (!take_stock(s, w, &m, why))
        return false;
    if (s->backend == BACKEND_CPU)
        return open_cpu(&m, m.threads, out, why);
    if (s->backend == BACKEND_GPU || s->gpus) {
        if (!find_gpus(s, &m, why) || !open_gpus(&m, out, why))
            return s->gpus ? FAIL_AT(why, "--gpus %.60s: ", s->gpus)
                           : FAIL_AT(why, "--backend gpu: ");
    } else if (!gpus_win(s, &m, &cause) || !open_gpus(&m, out, &cause)) {
        tell(to, DUFFING_NOTE, "using the CPU: %s", cause.message);
        return open_cpu(&m, m.threads, out, why);
    }
    if (s->backend == BACKEND_GPU || !cpu_helps(&m, out))
        return true;
    return open_cpu(&m, m.threads > m.gpu_count ? m.threads - m.gpu_count : 1, out, why);
}
