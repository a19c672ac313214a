/* The matmul's stages on the CPU. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "base/timer.h"
#include "bench/isa.h"
#include "bench/matrices.h"

/* Elements in each array. All sizes are multiples of the first. */
enum { LEAST = 1 << 16, USUAL = 1 << 23, MOST = 1 << 25 };

static int threads_of(const matrices *m, const matmul_stage *stage) {
    return stage->one_thread ? 1 : m->at.threads;
}

/* Each thread takes an equal share of whole cache lines. */
static bool run_loops(const matrices *m, const matmul_stage *self, int n, size_t count,
                      double *seconds, failure *why) {
#define LOOPS(isa, flags, features) bench_loops_##isa,
    static cpu_matmul_fn *const *const loops[] = { EACH_ISA(LOOPS) };
    const size_t lines = count / CACHE_LINE * (size_t)(self->copy ? n * n : 1);
    const size_t threads = (size_t)threads_of(m, self);
    const double began = timer_now();
    (void)why;
#pragma omp parallel for num_threads(threads_of(m, self))
    for (size_t t = 0; t < threads; t++)
        loops[m->isa][self->form](n, count, lines * t / threads * CACHE_LINE,
                                  lines * (t + 1) / threads * CACHE_LINE, m->a, m->b, m->c);
    *seconds = timer_now() - began;
    return true;
}

void cpu_multiply(int isa, int threads, int n, size_t count, const double *a, const double *b,
                  double *c) {
    enum { CHUNK = 1024 };
#define MATMULS(isa, flags, features) bench_matmul_##isa,
    static cpu_matmul_fn *const matmuls[] = { EACH_ISA(MATMULS) };
    /* The vectors begin where c reaches a cache line. */
    const size_t head = size_min(-((uintptr_t)c / sizeof *c) % CACHE_LINE, count);
    const size_t whole = count - (count - head) % (size_t)cpu_lanes(isa, PRECISION_DOUBLE);
    bench_matmul_scalar(n, count, 0, head, a, b, c);
#pragma omp parallel for num_threads(threads) if (whole > CHUNK)
    for (size_t from = head; from < whole; from += CHUNK)
        matmuls[isa](n, count, from, size_min(from + CHUNK, whole), a, b, c);
    bench_matmul_scalar(n, count, whole, count, a, b, c);
}

static bool run_tuned(const matrices *m, const matmul_stage *self, int n, size_t count,
                      double *seconds, failure *why) {
    const double began = timer_now();
    (void)why;
    cpu_multiply(m->isa, threads_of(m, self), n, count, m->a, m->b, m->c);
    *seconds = timer_now() - began;
    return true;
}

static const matmul_stage stages[] = {
    {"copy", run_loops, LOOPS_COPY, .one_thread = true, .copy = true},
    {"copy, OpenMP", run_loops, LOOPS_COPY, .copy = true},
    {"plain loops", run_loops, LOOPS_PLAIN, .one_thread = true},
    {"reordered loops", run_loops, LOOPS_REORDERED, .one_thread = true},
    {"SIMD", run_loops, LOOPS_SIMD, .one_thread = true},
    {"SIMD, prefetch", run_tuned, .one_thread = true},
    {"OpenMP (in use)", run_tuned, .one_thread = false},
};

static bool poison(const matrices *m, failure *why) {
    (void)why;
#pragma omp parallel for num_threads(m->at.threads)
    for (size_t i = 0; i < m->elements; i++)
        m->c[i] = NAN;
    return true;
}

static bool fetch(const matrices *m, size_t index, double *entry, failure *why) {
    (void)why;
    *entry = m->c[index];
    return true;
}

static void release(matrices *m) {
    free(m->a);
}

static bool allocate(const bench *b, size_t elements, matrices *m, failure *why) {
    double *all = aligned_alloc(64, 3 * elements * sizeof *all);
    if (!all)
        return NO_MEMORY(why);
    *m = (matrices){.elements = elements,
                    .a = all,
                    .b = all + elements,
                    .c = all + 2 * elements,
                    .at = bench_whole(b, DEVICE_CPU),
                    .isa = b->cpu.isa,
                    .stages = stages,
                    .stage_count = COUNT_OF(stages),
                    .poison = poison,
                    .fetch = fetch,
                    .release = release};
    for (double *array = all; array < m->c; array += elements) {
#pragma omp parallel for num_threads(b->threads)
        for (size_t i = 0; i < elements; i++) /* each thread first touches what it will use */
            array[i] = matrices_entry((size_t)(array - all) + i);
    }
    return poison(m, why);
}

/* Together three times the last cache, as far as memory and the slowest stage's time allow. */
bool cpu_matrices_open(const bench *b, matrices *m, failure *why) {
    const double cache = (double)sysconf(_SC_LEVEL3_CACHE_SIZE);
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const matmul_stage slowest = {.form = LOOPS_PLAIN, .one_thread = true};
    const size_t count = LEAST / (MAX_MATRIX_DIM * MAX_MATRIX_DIM) - CACHE_LINE;
    double seconds = 0;
    if (!allocate(b, LEAST, m, why))
        return false;
    run_loops(m, &slowest, MAX_MATRIX_DIM, count, &seconds, why);
    release(m);
    const double wanted = fmin(fmax(cache / sizeof(double), USUAL), MOST);
    const double limit =
        fmin(memory / 8 / (3 * sizeof(double)), 1.5 * bench_allowance(b) / seconds * LEAST);
    return allocate(b, (size_t)fmax(fmin(wanted, limit) / LEAST, 1) * LEAST, m, why);
}
