#include "backend/cuda/staging.cuh"

extern "C" {
#include "base/array.h"
}

static const size_t STAGING_BYTES = 2 << 20;

bool staging_create(staging *s, failure *why) {
    return cuda_ok(cudaMallocHost(&s->data, STAGING_BYTES), why);
}

void staging_free(staging *s) {
    if (s->data)
        cudaFreeHost(s->data);
    *s = {};
}

static bool drain(staging *s, cudaStream_t stream, failure *why) {
    s->used = 0;
    return cuda_ok(cudaStreamSynchronize(stream), why);
}

static bool enqueue(cudaStream_t stream, const gpu_copy &c, char *staged, failure *why) {
    char *device = (char *)c.buffer + c.offset;
    void *to = c.up ? device : staged, *from = c.up ? staged : device;
    const cudaMemcpyKind way = c.up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (c.height == 1 || c.pitch == c.width)
        return cuda_ok(cudaMemcpyAsync(to, from, c.width * c.height, way, stream), why);
    return cuda_ok(cudaMemcpy2DAsync(to, c.up ? c.pitch : c.width, from, c.up ? c.width : c.pitch,
                                     c.width, c.height, way, stream),
                   why);
}

/* Of no more than the buffer holds. */
static bool copy_part(staging *s, cudaStream_t stream, const gpu_copy &c, int threads,
                      failure *why) {
    const size_t bytes = c.width * c.height;
    if (s->used + bytes > STAGING_BYTES && !drain(s, stream, why))
        return false;
    char *staged = s->data + s->used;
    s->used += bytes;
    if (c.up)
        array_copy_rows(staged, c.width, c.host, c.host_pitch, c.width, c.height, threads);
    if (!enqueue(stream, c, staged, why) || (!c.up && !drain(s, stream, why)))
        return false;
    if (!c.up)
        array_copy_rows(c.host, c.host_pitch, staged, c.width, c.width, c.height, threads);
    return true;
}

bool staging_copy(staging *s, cudaStream_t stream, const gpu_copy &c, int threads, failure *why) {
    const size_t width = size_min(c.width, STAGING_BYTES), height = STAGING_BYTES / width;
    for (size_t k = 0; k < c.height; k += height)
        for (size_t done = 0; done < c.width; done += width) {
            gpu_copy part = c;
            part.host = (char *)c.host + k * c.host_pitch + done;
            part.offset = c.offset + k * c.pitch + done;
            part.width = size_min(width, c.width - done);
            part.height = size_min(height, c.height - k);
            if (!copy_part(s, stream, part, threads, why))
                return false;
        }
    return true;
}
