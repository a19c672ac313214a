#include "sweep/choice.h"

#include <math.h>

#include "base/text.h"
#include "sweep/steps.h"

/* Measured with `duffing bench`; see docs/performance.md. */
#define GPU_START_SECONDS 0.35
#define GPU_BATCH_SECONDS 2e-4       /* copies and launches */
#define GPU_INSTRUCTION_DELAY 1.5e-9 /* when a warp has a scheduler to itself */
#define CPU_LANE_RATE 3.2e9          /* instructions a second in each lane of a core's vectors */
#define CPU_SCALAR_RATE 4e8          /* without vectors, an FMA is a library call */
#define GPU_POINT_SECONDS 2e-7       /* a point's way there and back */
#define EFFICIENCY 0.8
#define BEST_GPU_RATE 1.7e13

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
        .chains = (double)p->points / links,
        .links = links,
        .instructions = model_instructions(&p->recipe, cubic && !noise, p->recipe.lyapunov | noise),
        .precision = p->recipe.precision};
}

double choice_cpu_seconds(const workload *w, const cpu_info *cpu, int threads) {
    const double rate = cpu->isa == ISA_ID_SCALAR ? CPU_SCALAR_RATE : CPU_LANE_RATE;
    const double lanes = (double)cpu_lanes(cpu->isa, w->precision) * fmin(threads, cpu->cores);
    return fmax(w->steps / lanes, w->serial_steps) * w->instructions / rate;
}

double choice_gpu_seconds(const workload *w, const gpu_info *gpu) {
    const double rate = gpu->rate[w->precision];
    const double delay = fmax(GPU_INSTRUCTION_DELAY, 32.0 * gpu->multiprocessors / rate);
    const double busy = fmax(w->steps / (rate * EFFICIENCY), w->serial_steps * delay);
    return GPU_START_SECONDS + busy * w->instructions +
           w->links * (GPU_BATCH_SECONDS + w->chains * GPU_POINT_SECONDS);
}

void crew_close(crew *c) {
    while (c->count > 0) {
        backend *member = c->members[--c->count];
        member->close(member);
    }
}

/* Several streams pay only where there are several tiles. */
static bool open_gpu(const workload *w, int threads, crew *out, failure *why) {
    do {
        backend *member = gpu_open(0, threads, why);
        if (!member) {
            crew_close(out);
            return false;
        }
        out->members[out->count++] = member;
    } while (out->count < GPU_STREAMS && w->chains > out->count * SHARED_TILE);
    for (int i = 0; i < out->count; i++)
        out->members[i]->host_threads = (threads + out->count - 1) / out->count;
    return true;
}

/* A GPU's speed is known only once it has started, so the first question is whether any could
 * win. */
static bool gpu_wins(const workload *w, double cpu_seconds, failure *why) {
    gpu_info gpu = {.rate = {BEST_GPU_RATE, 2 * BEST_GPU_RATE}, .multiprocessors = 1};
    int count = 0;
    if (!gpu_driver_present(why))
        return false;
    if (choice_gpu_seconds(w, &gpu) >= cpu_seconds)
        return FAIL(why, "it finishes this sweep sooner than a GPU, start-up counted");
    if (!gpu_count(&count, why) || !gpu_describe(0, &gpu, why))
        return false;
    return choice_gpu_seconds(w, &gpu) - GPU_START_SECONDS / 2 < cpu_seconds ||
           FAIL(why, "it is faster at this precision than the %s", gpu.name);
}

bool choice_open(const plan *p, const workload *w, const listener *to, crew *out, failure *why) {
    const settings *s = p->settings;
    cpu_info cpu;
    int devices = 0;
    *out = (crew){0};
    if (!cpu_describe(&cpu, why))
        return false;
    const int threads = s->threads == AUTOMATIC ? cpu.threads : s->threads;
    if (s->backend == BACKEND_GPU)
        return (gpu_count(&devices, why) && open_gpu(w, threads, out, why)) ||
               FAIL_AT(why, "--backend gpu: ");
    if (s->backend == BACKEND_AUTO) {
        failure cause;
        if (gpu_wins(w, choice_cpu_seconds(w, &cpu, threads), &cause) &&
            open_gpu(w, threads, out, &cause))
            return true;
        tell(to, DUFFING_NOTE, "using the CPU: %s", cause.message);
    }
    out->members[0] = cpu_open(cpu.isa, threads, why);
    out->count = out->members[0] != NULL;
    return out->count > 0;
}
