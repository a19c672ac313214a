#include "backend/cuda/bundle.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cache.h"
#include "base/text.h"
#include "kernels/job.h"

enum { ALIGNMENT = 64 }; /* of each part; the table of their offsets comes first */

typedef struct {
    const nvrtc_target *target;
    char *source, *path, *code;
    size_t size;
    pthread_t thread;
    bool threaded;
    failure why;
} part;

static void *compile_part(void *own) {
    part *p = own;
    if ((!p->source || !p->path) ? NO_MEMORY(&p->why)
                                 : nvrtc_compile(p->target, p->source, p->path, &p->why))
        if (!(p->code = cache_read_file(p->path, &p->size)))
            (void)FAIL(&p->why, "cannot read %s", p->path);
    return NULL;
}

static bool write_bundle(const part *parts, const char *product, failure *why) {
    uint64_t offsets[GPU_STAGES + 1] = {ALIGNMENT};
    for (int k = 0; k < GPU_STAGES; k++)
        offsets[k + 1] = offsets[k] + (parts[k].size / ALIGNMENT + 1) * ALIGNMENT;
    char *bytes = calloc(offsets[GPU_STAGES], 1);
    if (!bytes)
        return NO_MEMORY(why);
    memcpy(bytes, offsets, sizeof offsets);
    for (int k = 0; k < GPU_STAGES; k++)
        if (parts[k].code)
            memcpy(bytes + offsets[k], parts[k].code, parts[k].size);
    const bool ok = cache_write_file(product, bytes, offsets[GPU_STAGES], why);
    free(bytes);
    return ok;
}

bool bundle_compile(const nvrtc_target *target, const char *source, unsigned stages,
                    const char *product, failure *why) {
    part parts[GPU_STAGES] = {0};
    for (int k = 0; k < GPU_STAGES; k++) {
        part *p = &parts[k];
        if (!(stages >> k & 1))
            continue;
        *p = (part){.target = target,
                    .source = text_format("#define WANTED_STAGES %d\n%s", 1 << k, source),
                    .path = text_format("%s.%d", product, k)};
        if (!(p->threaded = pthread_create(&p->thread, NULL, compile_part, p) == 0))
            compile_part(p);
    }
    bool ok = true;
    for (part *p = parts; p < parts + GPU_STAGES; p++) {
        if (p->threaded)
            pthread_join(p->thread, NULL);
        if (p->target && !p->code)
            failure_gather(&ok, why, &p->why);
    }
    ok = ok && write_bundle(parts, product, why);
    for (part *p = parts; p < parts + GPU_STAGES; p++) {
        free(p->source);
        free(p->path);
        free(p->code);
    }
    return ok;
}

const char *bundle_part(const char *bytes, int stage) {
    uint64_t offset = 0;
    memcpy(&offset, bytes + (size_t)stage * sizeof offset, sizeof offset);
    return bytes + offset;
}
