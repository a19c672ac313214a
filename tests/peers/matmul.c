/* A library's batched matmul beside ours and a copy, on the same arrays, each in its own layout. */
#include "tests/peers/matmul.h"

#include "base/text.h"

static bool compare(const bench *b, const matrices *m, const char *name, failure *why) {
    static const int sizes[] = {MATMUL_SIZES};
    const matmul_stage peer = {name, peer_multiply, .foreign = true};
    const matmul_stage *copy = m->stages;
    while (copy->one_thread)
        copy++;
    sheet_row copied, ours, theirs;
    if (!matrices_measure(b, m, copy, sizes[0], &copied, why))
        return false;
    printf("%s; a copy moves %.1f GB/s\n", name, copied.value[FIELD_GIGABYTES]);
    printf("%4s %10s %11s %11s %8s\n", "n", "matrices", "ours, GB/s", "peer, GB/s", "ratio");
    for (const int *n = sizes; n < sizes + COUNT_OF(sizes); n++) {
        if (!matrices_measure(b, m, &m->stages[m->stage_count - 1], *n, &ours, why) ||
            !matrices_measure(b, m, &peer, *n, &theirs, why))
            return false;
        const double own = ours.value[FIELD_GIGABYTES], other = theirs.value[FIELD_GIGABYTES];
        printf("%4d %10.0f %11.1f %11.1f %8.2f\n", *n, ours.value[FIELD_POINTS], own, other,
               own / other);
    }
    return true;
}

static bool open_and_compare(const bench *b, failure *why) {
    if ((int)peer_device >= bench_devices(b)) {
        printf("skipped: %s\n", b->no_gpu.message);
        return true;
    }
    const char *name = peer_open(why);
    matrices m;
    if (!name || !matrices_open(b, peer_device, &m, why))
        return false;
    const bool ok = compare(b, &m, name, why);
    m.release(&m);
    return ok;
}

int main(void) {
    settings s;
    bench b;
    failure why;
    settings_init(&s);
    s.backend = peer_device == DEVICE_CPU ? BACKEND_CPU : BACKEND_AUTO;
    const bool ok = bench_open(&b, &s, &why) && open_and_compare(&b, &why);
    if (!ok)
        fprintf(stderr, "%s\n", why.message);
    bench_close(&b);
    settings_free(&s);
    return !ok;
}
