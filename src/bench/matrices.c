/* The table of the batched matmul. */
#include "bench/matrices.h"

#include <math.h>

#include "base/text.h"
#include "bench/gpu_stages.h"

enum { CHECKED_ENTRIES = 2048 };

typedef struct {
    const matrices *on;
    const matmul_stage *stage;
    int n;
    size_t count;
} product;

/* An odd number of cache lines or warps. A stride with a large power of two in it would crowd the
 * entries of a matrix into a few sets of the cache. */
static size_t count_for(const matrices *m, int n) {
    const size_t unit = m->at.device == DEVICE_CPU ? CACHE_LINE : WARP;
    return ((m->elements / (size_t)(n * n) / unit - 1) | 1) * unit;
}

static size_t index_of(const product *p, size_t matrix, int e) {
    return p->stage->foreign ? matrix * (size_t)(p->n * p->n) + (size_t)e
                             : (size_t)e * p->count + matrix;
}

static double expected(const product *p, size_t matrix, int e) {
    if (p->stage->copy)
        return matrices_entry(index_of(p, matrix, e));
    const int n = p->n, row = e / n, column = e % n;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum = fma(matrices_entry(index_of(p, matrix, row * n + k)),
                  matrices_entry(p->on->elements + index_of(p, matrix, k * n + column)), sum);
    return sum;
}

/* Matrices from the first to the last. All of our stages must give the same bits. */
static bool check(const product *p, failure *why) {
    const int entries = p->n * p->n;
    const size_t samples = (size_t)(CHECKED_ENTRIES / entries);
    for (size_t sample = 0; sample < samples; sample++)
        for (int e = 0; e < entries; e++) {
            const size_t matrix = sample * (p->count - 1) / (samples - 1);
            double found = 0;
            if (!p->on->fetch(p->on, index_of(p, matrix, e), &found, why))
                return false;
            if (!(fabs(found - expected(p, matrix, e)) <= (p->stage->foreign ? 1e-13 : 0)))
                return FAIL(why, "the %s matmul \"%s\" is wrong at n = %d, so it is not timed",
                            device_names[p->on->at.device], p->stage->name, p->n);
        }
    return true;
}

static bool run_product(void *user, double *seconds, failure *why) {
    const product *p = user;
    return p->stage->run(p->on, p->stage, p->n, p->count, seconds, why);
}

bool matrices_measure(const bench *b, const matrices *m, const matmul_stage *stage, int n,
                      sheet_row *row, failure *why) {
    product p = {m, stage, n, count_for(m, n)};
    double best = 0;
    if (!m->poison(m, why) || !run_product(&p, &best, why) || !check(&p, why) ||
        !bench_repeat(run_product, &p, bench_allowance(b) / 3, &best, why))
        return false;
    const double entries = 1e-9 * (double)p.count * n * n / best; /* in billions a second */
    *row = (sheet_row){TABLE_MATMUL,
                       m->at.device,
                       stage->name,
                       {[FIELD_THREADS] = stage->one_thread ? 1 : m->at.threads,
                        [FIELD_N] = stage->copy ? 0 : n,
                        [FIELD_POINTS] = stage->copy ? 0 : (double)p.count,
                        [FIELD_GIGABYTES] = entries * sizeof(double) * (stage->copy ? 2 : 3),
                        [FIELD_GIGAFLOPS] = stage->copy ? 0 : entries * (2 * n - 1)}};
    return true;
}

bool matrices_open(const bench *b, device_id device, matrices *m, failure *why) {
    if (device == DEVICE_OPENCL)
        return opencl_matrices_open(b, m, why);
    return device == DEVICE_GPU ? gpu_matrices_open(b, m, why) : cpu_matrices_open(b, m, why);
}

/* Each stage is set against the copy that has as many threads. */
static bool measure_stages_on(bench *b, const matrices *m, failure *why) {
    static const int sizes[] = {MATMUL_SIZES};
    double copied[2] = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        double base = 0;
        for (const matmul_stage *stage = m->stages; stage < m->stages + m->stage_count; stage++) {
            sheet_row row;
            if (stage->copy && i > 0)
                continue;
            if (!matrices_measure(b, m, stage, sizes[i], &row, why))
                return false;
            const double speed = row.value[FIELD_GIGABYTES];
            if (stage->copy) {
                copied[stage->one_thread] = speed;
            } else {
                base = base > 0 ? base : speed;
                row.value[FIELD_SPEED_UP] = speed / base;
                row.value[FIELD_OF_COPY] = speed / copied[stage->one_thread];
            }
            if (!sheet_add(&b->sheet, row, why))
                return false;
        }
    }
    return true;
}

bool measure_matmuls(bench *b, failure *why) {
    bool ok = true;
    for (int device = 0; ok && device < DEVICE_COUNT; device++) {
        matrices m;
        if (device != DEVICE_CPU && !bench_backend(b, device))
            continue;
        if (!matrices_open(b, (device_id)device, &m, why))
            return false;
        ok = measure_stages_on(b, &m, why);
        m.release(&m);
    }
    return ok;
}
