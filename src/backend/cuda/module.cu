/* Compiles a model's kernels with NVRTC, and loads them. */
#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/support.cuh"

extern "C" {
#include "backend/cache.h"
#include "backend/cuda/bundle.h"
}

static char *source_of(const kernel_order *order) {
    return source_text(order, "cuda", "gpu", "#define KERNEL_LINKAGE extern \"C\"\n");
}

/* docs/performance.md has the measurements. */
double gpu_compile_seconds(const kernel_order *order) {
    char *source = source_of(order);
    const bool cached = source && cache_holds(source);
    free(source);
    return cached ? 0
                  : (order->adaptive ? 2 : 1.5) *
                        (order->dimension > LARGEST_DIM_IN_ONE_THREAD ? 3 : 1);
}

#if CUDART_VERSION >= 12080

struct gpu_module {
    cudaLibrary_t stages[GPU_STAGES];
    gpu_kernels kernels;
};

struct compilation {
    const kernel_order &order;
    int device;
    nvrtc_target target;
};

static unsigned stages_of(const kernel_order &order) {
    const unsigned all = (1U << GPU_STAGES) - 1;
    return order.adaptive || order.driver ? all & ~(1U << SPREAD_STAGE | 1U << PROPAGATE_STAGE)
                                          : all;
}

static bool build(void *user, const char *source, const char *product, failure *why) {
    const compilation *c = (compilation *)user;
    return bundle_compile(&c->target, source, stages_of(c->order), product, why);
}

static bool load_stage(const compilation *c, const char *bytes, int stage, gpu_module *m,
                       failure *why) {
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernel = nullptr;
    if (!cuda_ok(cudaLibraryLoadData(&library, bundle_part(bytes, stage), nullptr, nullptr, 0,
                                     nullptr, nullptr, 0),
                 why))
        return false;
    m->stages[stage] = library;
    const bool ok = cuda_ok(
        cudaLibraryGetKernel(&kernel, library, gpu_kernel_name(stage, &c->order).text), why);
    m->kernels.entry[stage] = kernel;
    return ok;
}

static void unload(void *module) {
    for (cudaLibrary_t stage : ((gpu_module *)module)->stages)
        if (stage)
            cudaLibraryUnload(stage);
    free(module);
}

static void *load_product(void *user, const char *product, failure *why) {
    const compilation *c = (compilation *)user;
    size_t size = 0;
    char *bytes = cache_read_file(product, &size);
    gpu_module *m = (gpu_module *)allocated(calloc(1, sizeof *m), why);
    bool ok = m && (bytes || FAIL(why, "cannot read %s", product)) &&
              cuda_ok(cudaSetDevice(c->device), why);
    for (int stage = 0; ok && stage < GPU_STAGES; stage++)
        ok = !(stages_of(c->order) >> stage & 1) || load_stage(c, bytes, stage, m, why);
    free(bytes);
    if (m && !ok)
        unload(m);
    return ok ? m : nullptr;
}

bool gpu_module_load(void **library, gpu_kernels *out, const kernel_order &order, int device,
                     failure *why) {
    gpu_info info;
    if (!gpu_describe(device, &info, why))
        return false;
    compilation c = {order, device, {CUDART_VERSION / 1000, CUDA_FOLDER, info.arch}};
    /* The key names the GPU and not what NVRTC made for it, which may be PTX. So a product is found
     * without NVRTC. */
    char compiler[64];
    snprintf(compiler, sizeof compiler, "nvrtc %d -arch=sm_%d", CUDART_VERSION, c.target.arch);
    char *source = source_of(&order);
    const cache_request request = {source, compiler, ".gpu", build, load_product, unload, &c, 0};
    *library = allocated(source, why) ? cache_load(&request, why) : nullptr;
    free(source);
    if (*library)
        *out = ((gpu_module *)*library)->kernels;
    return *library != nullptr;
}

#else

bool gpu_module_load(void **, gpu_kernels *, const kernel_order &, int, failure *why) {
    return FAIL(why, "a typed equation on the GPU needs a build with CUDA 12.8 or later");
}

#endif
