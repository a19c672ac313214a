#include "study/devices.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "solve/pauses.h"

/* Measured with `duffing bench`; see docs/performance.md. */
#define GPU_START_SECONDS 0.35
#define GPU_BATCH_SECONDS 2e-4 /* copies and launches */
#define GPU_POINT_SECONDS 2e-7 /* a point's way there and back */
#define BEST_GPU_RATE 1.36e13  /* instructions a second, and seconds for each along one orbit */
#define BEST_GPU_DELAY 1e-9
/* The CPU joins in if it adds this share to the speed. Less would go into serving the GPUs. */
#define WORTH_HELP 0.1

enum { SHARED_TILE = 65536 };

/* What this process may use. */
typedef struct {
    const plan *plan;
    const struct ranks *others;
    const listener *to;
    const backend_driver *family; /* of the GPUs that are being tried */
    workload work;                /* its part */
    cpu_info cpu;
    int threads;
    double compiling; /* the seconds by which that takes longer for a GPU than for the CPU */
    bool optional;    /* the CPU may stand in for the GPUs */
    int gpus[MAX_GPUS], gpu_count; /* its own come first, and then those of other ranks */
    int own, wanted, opened;       /* counts of those */
    long cards[MAX_GPUS];          /* that have been slower than the CPU, in any family */
    int card_count;
} resources;

static double seconds_at(const pace *speed, const workload *w, int devices) {
    return pace_seconds(speed, w->precision, w->steps * w->instructions / devices,
                        w->serial_steps * w->instructions);
}

static pace own_cpu_pace(const resources *m) {
    return cpu_pace(m->cpu.isa, m->threads < m->cpu.cores ? m->threads : m->cpu.cores);
}

static _Atomic pid_t has_started_gpu;

static double start_seconds(void) {
    return has_started_gpu == getpid() ? 0 : GPU_START_SECONDS;
}

/* Start-up included. */
static double gpu_seconds(const workload *w, const pace *speed, int devices) {
    return start_seconds() + seconds_at(speed, w, devices) +
           w->links * (GPU_BATCH_SECONDS + w->chains * GPU_POINT_SECONDS);
}

static bool parse_gpus(const char *text, resources *m, failure *why) {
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

static bool is_named(const resources *m) {
    const int backend = m->plan->settings->backend;
    return backend > BACKEND_GPU && m->family == backend_drivers[backend - 1];
}

/* The listed devices of the family or else all its GPUs, shared out among the processes that see
 * the same ones. A device that is no GPU is taken only by its family's name. */
static bool find_gpus(const settings *s, resources *m, failure *why) {
    device_count found;
    if (!m->family->count(&found, why))
        return false;
    const int present =
        is_named(m) && (s->gpus || found.gpus == 0) ? (s->gpus ? found.all : 1) : found.gpus;
    if (present <= 0)
        return FAIL(why, "%s has no GPU", m->family->name);
    m->gpu_count = s->gpus ? m->gpu_count : 0, m->own = 0;
    for (int i = 0; i < m->gpu_count; i++)
        if (m->gpus[i] >= present)
            return REFUSE(why, "there is no GPU %d; duffing devices shows the %d that there %s",
                          m->gpus[i], present, present == 1 ? "is" : "are");
    for (; !s->gpus && m->gpu_count < present && m->gpu_count < MAX_GPUS; m->gpu_count++)
        m->gpus[m->gpu_count] = m->gpu_count;
    if (m->gpu_count <= 0)
        return FAIL(why, "no GPU is named");
    const int first = m->others ? m->others->own.gpu_place % m->gpu_count : 0;
    const int stride = m->others ? m->others->own.gpu_sharers : 1;
    for (int i = first; i < m->gpu_count; i += stride) {
        const int taken = m->gpus[i];
        m->gpus[i] = m->gpus[m->own], m->gpus[m->own++] = taken;
    }
    /* A further GPU is not worth starting for less than a tile. */
    m->wanted = (int)fmin(m->own, s->gpus ? m->own : ceil(m->work.chains / SHARED_TILE * 4));
    return true;
}

static void close_beyond(device_set *c, int kept) {
    while (c->count > kept) {
        backend *member = c->members[--c->count];
        member->close(member);
    }
}

void devices_close(device_set *c) {
    close_beyond(c, 0);
}

static bool add_member(device_set *c, backend *member, int precision, int streams) {
    if (!member)
        return false;
    member->streams = streams;
    c->speed[c->count] = member->pace.rate[precision] / streams;
    c->members[c->count++] = member;
    return true;
}

static bool open_cpu(const resources *m, int threads, device_set *out, failure *why) {
    if (!add_member(out, cpu_open(threads, why), m->work.precision, 1)) {
        devices_close(out);
        return false;
    }
    phrase_add(&out->name, "%s%s", out->count > 1 ? " + " : "", out->members[out->count - 1]->name);
    return true;
}

/* A GPU's speed is known only once it has started, so the first question is whether any could
 * win. */
static bool a_gpu_could_win(const resources *m) {
    const pace cpu = own_cpu_pace(m);
    const pace best = {{BEST_GPU_RATE, 2 * BEST_GPU_RATE}, {BEST_GPU_DELAY, BEST_GPU_DELAY}};
    return gpu_seconds(&m->work, &best, 1) + m->compiling < seconds_at(&cpu, &m->work, 1);
}

/* So many points that a share for the CPU still leaves full the GPUs, which take `round` at once.
 */
static bool is_plenty(const resources *m, double round) {
    return m->work.chains > 4 * round;
}

/* `round` is 0 as long as it is not known. */
static bool gpu_wins(const resources *m, const pace *gpu, double round) {
    const pace cpu = own_cpu_pace(m);
    const bool shareable = m->work.chains > SHARED_TILE && is_plenty(m, round * m->wanted) &&
                           gpu->rate[m->work.precision] > WORTH_HELP * cpu.rate[m->work.precision];
    return shareable || gpu_seconds(&m->work, gpu, m->wanted) + m->compiling - start_seconds() / 2 <
                            seconds_at(&cpu, &m->work, 1);
}

typedef struct {
    const resources *resources;
    int device;
} head_start;

static void *compile_ahead(void *own) {
    const head_start *h = own;
    h->resources->family->compile_ahead(h->device, &h->resources->work.kernels);
    return NULL;
}

/* Its kernels are compiled meanwhile, unless it may yet turn out to be slower than the CPU. */
static backend *start_gpu(const resources *m, int device, const pace *speed, failure *why) {
    head_start h = {m, device};
    pthread_t thread;
    const bool ahead = m->family->compile_ahead && (!m->optional || gpu_wins(m, speed, INFINITY)) &&
                       pthread_create(&thread, NULL, compile_ahead, &h) == 0;
    backend *gpu = m->family->open(device, 1, why);
    if (ahead)
        pthread_join(thread, NULL);
    return gpu;
}

/* A typed model is compiled now, while another device can still be chosen. For the CPU to stand in
 * at all times, that includes the kernels of a batch that happens to have no noise. */
static bool prepare(const resources *m, backend *gpu, failure *why) {
    const plan *p = m->plan;
    const value *noise = &p->settings->parameters[PARAMETER_NOISE];
    const kernel_order least = spec_kernels(&p->spec, m->work.simplest, noise->from > 0);
    return gpu->prepare(gpu, &m->work.kernels, why) &&
           (!m->optional || gpu->prepare(gpu, &least, why));
}

static bool has_lost(resources *m, long card, const pace *speed, double round) {
    for (int i = 0; card && i < m->card_count; i++)
        if (m->cards[i] == card)
            return true;
    if (!m->optional || gpu_wins(m, speed, round))
        return false;
    if (m->card_count < MAX_GPUS)
        m->cards[m->card_count++] = card;
    return true;
}

/* Only a device that was asked for may give other bits. */
static bool check_bits(const resources *m, const backend *gpu, failure *why) {
    const char *cause = gpu->unlike[m->work.precision];
    if (cause && m->optional)
        return FAIL(why, "it cannot promise the same bits, as %s; --backend %s takes it regardless",
                    cause, m->family->name);
    if (cause)
        tell(m->to, DUFFING_WARNING, "%s cannot promise the same bits as other devices, as %s",
             gpu->name, cause);
    return true;
}

/* Several pay only where there are several tiles. A stream that settles points keeps the host and
 * the GPU waiting in turn, so it takes more of those to keep both busy. */
static int streams_for(const resources *m, const device_info *gpu) {
    const run_spec *r = &m->plan->spec;
    const int settling = part_end(r, 0) < spec_length(r) ? gpu->settling_streams : 0;
    const double most = fmax(gpu->streams, fmin(settling, (double)m->threads / m->wanted));
    return (int)fmin(fmin(most, MAX_STREAMS), ceil(m->work.chains / m->wanted / SHARED_TILE));
}

/* Adds it to the set unless the CPU is faster, by what is said of it or by what opening it has
 * shown. */
static bool try_gpu(resources *m, int device, device_set *out, failure *why) {
    device_info gpu;
    if (!m->family->describe(device, &gpu, why))
        return false;
    if (gpu.pace.rate[m->work.precision] == 0)
        return REFUSE(why, "%s has no doubles; it can run --precision single", gpu.name);
    if (has_lost(m, gpu.card, &gpu.pace, 0))
        return true;
    const int streams = streams_for(m, &gpu);
    const int first = out->count;
    bool ok = add_member(out, start_gpu(m, device, &gpu.pace, why), m->work.precision, streams);
    if (ok && has_lost(m, gpu.card, &out->members[first]->pace,
                       (double)out->members[first]->round * streams)) {
        close_beyond(out, first);
        return true;
    }
    ok = ok && check_bits(m, out->members[first], why) && prepare(m, out->members[first], why);
    for (int i = first + 1; ok && i < first + streams; i++)
        ok = add_member(out, m->family->open(device, 1, why), m->work.precision, streams) &&
             prepare(m, out->members[i], why);
    if (!ok) {
        close_beyond(out, first);
        return false;
    }
    has_started_gpu = getpid();
    phrase_add(&out->name, "%s%s", m->opened++ ? " + " : "", out->members[first]->name);
    return true;
}

/* Fails if a listed GPU is unusable, or else if that leaves none. A process turns to other ranks'
 * GPUs only if it has none that works. */
static bool open_gpus(resources *m, device_set *out, failure *why) {
    failure *causes = allocated(calloc((size_t)m->gpu_count, sizeof *causes), why);
    if (!causes)
        return false;
    int failed = 0;
    for (int i = 0; i < m->gpu_count && m->opened < m->wanted; i++) {
        if (i >= m->own && (m->opened > 0 || failed == 0))
            break;
        if (try_gpu(m, m->gpus[i], out, &causes[failed]))
            continue;
        failure_prefix(&causes[failed++], "GPU %d: ", m->gpus[i]);
        if (m->plan->settings->gpus) {
            devices_close(out);
            break;
        }
    }
    const bool ok = failed == 0 || out->count > 0;
    if (!ok)
        *why = causes[0];
    for (int i = 0; ok && i < failed; i++)
        tell(m->to, DUFFING_NOTE, "skipping %s", causes[i].message);
    free(causes);
    for (int i = 0; i < out->count; i++)
        out->members[i]->host_threads = (m->threads + out->count - 1) / out->count;
    return ok;
}

static double longer_compiling(const resources *m) {
    const kernel_order order = m->work.kernels;
    const bool prebuilt = order.prebuilt && !order.adaptive;
    return (prebuilt && !m->family->compiles_all ? 0 : m->family->compile_seconds(&order)) -
           (prebuilt ? 0 : cpu_driver.compile_seconds(&order));
}

/* Takes the GPUs of the first family that has any to offer, so no card is taken twice. The cause of
 * a failure is that of the first family to have devices, if there is one: `present` tells. */
static bool open_any_family(resources *m, device_set *out, bool *present, failure *why) {
    const settings *s = m->plan->settings;
    const backend_driver *const *first = backend_drivers + (int)fmax(s->backend, BACKEND_GPU) - 1;
    failure cause, absent;
    bool failed = false;
    for (const backend_driver *const *d = first; *d && out->count == 0; d++) {
        m->family = *d, m->compiling = m->optional ? longer_compiling(m) : 0;
        if ((m->optional && !a_gpu_could_win(m)) ||
            (find_gpus(s, m, &cause) && open_gpus(m, out, &cause)))
            continue;
        const bool has_devices = m->family->present(&absent);
        if (failed && !has_devices && !*present)
            failure_prefix(&cause, "%s. Also, ", why->message);
        if (!failed || !*present)
            *why = cause;
        failed = true, *present = *present || has_devices;
        if (is_named(m) || (s->gpus && has_devices)) /* whose numbers are not another's */
            break;
    }
    if (out->count > 0 && *present)
        tell(m->to, DUFFING_NOTE, "using %s: %s", m->family->name, why->message);
    return out->count > 0 || !failed;
}

/* Whether its share would still leave the GPUs full. DUFFING_SHARE makes it help regardless. */
static bool cpu_helps(const resources *m, const device_set *gpus) {
    double speed = 0, round = 0;
    for (int i = 0; i < gpus->count; i++)
        speed += gpus->speed[i], round += (double)gpus->members[i]->round;
    return getenv("DUFFING_SHARE") ||
           (own_cpu_pace(m).rate[m->work.precision] > WORTH_HELP * speed && is_plenty(m, round));
}

static bool take_stock(const plan *p, const workload *w, const struct ranks *others, resources *m,
                       failure *why) {
    const settings *s = p->settings;
    *m = (resources){.plan = p,
                     .others = others,
                     .work = *w,
                     .optional = s->backend == BACKEND_AUTO && !s->gpus};
    if (!cpu_describe(&m->cpu, why) || (s->gpus && !parse_gpus(s->gpus, m, why)))
        return false;
    if (s->gpus && s->backend == BACKEND_CPU)
        return REFUSE(why, "--gpus does not apply to --backend cpu");
    m->threads = s->threads == AUTOMATIC ? m->cpu.threads : s->threads;
    if (!m->others)
        return true;
    m->work.steps /= m->others->processes, m->work.chains /= m->others->processes;
    m->cpu.cores = (int)fmin(m->cpu.cores, m->others->own.cpus);
    if (s->threads == AUTOMATIC)
        m->threads = cpu_threads(m->others->own.cpus);
    return true;
}

bool devices_open(const plan *p, const workload *w, const struct ranks *others, const listener *to,
                  device_set *out, failure *why) {
    const settings *s = p->settings;
    resources m;
    *out = (device_set){0};
    if (!take_stock(p, w, others, &m, why))
        return false;
    bool present = false;
    m.to = to;
    if (s->backend != BACKEND_CPU && !open_any_family(&m, out, &present, why)) {
        if (!m.optional)
            return s->gpus ? FAIL_AT(why, "--gpus %.60s: ", s->gpus)
                           : FAIL_AT(why, "--backend %s: ", backend_drivers[s->backend - 1]->name);
        if (present) /* choosing the CPU is worth a note only where a GPU is there, and fails */
            tell(to, DUFFING_NOTE, "using the CPU: %s", why->message);
    }
    if (out->count > 0 && (s->backend >= BACKEND_GPU || !cpu_helps(&m, out)))
        return true;
    return open_cpu(&m, m.threads > m.opened ? m.threads - m.opened : 1, out, why);
}
