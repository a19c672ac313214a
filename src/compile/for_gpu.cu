#include "compile/for_gpu.cuh"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {
#include "compile/cache.h"
}

#if CUDART_VERSION >= 12080

static void *open_nvrtc() {
    char name[512];
    snprintf(name, sizeof name, "libnvrtc.so.%d", CUDART_VERSION / 1000);
    void *library = dlopen(name, RTLD_LAZY);
    snprintf(name, sizeof name, CUDA_FOLDER "/libnvrtc.so.%d", CUDART_VERSION / 1000);
    return library ? library : dlopen(name, RTLD_LAZY);
}

static void *nvrtc_library() {
    static void *const library = open_nvrtc();
    return library;
}

#define NVRTC(function) ((decltype(&function))dlsym(nvrtc_library(), #function))

struct compilation {
    gpu_module *module;
    int features;
    char target[40];
};

static bool save_product(nvrtcProgram program, const char *path, failure *why) {
    size_t size = 0;
    NVRTC(nvrtcGetCUBINSize)(program, &size);
    char *bytes = (char *)malloc(size + 1);
    const bool ok =
        ((bytes && NVRTC(nvrtcGetCUBIN)(program, bytes) == NVRTC_SUCCESS) || NO_MEMORY(why)) &&
        cache_write_file(path, bytes, size, why);
    free(bytes);
    return ok;
}

static bool refuse_with_log(nvrtcProgram program, failure *why) {
    size_t size = 0;
    NVRTC(nvrtcGetProgramLogSize)(program, &size);
    char *log = (char *)calloc(size + 1, 1);
    if (log)
        NVRTC(nvrtcGetProgramLog)(program, log);
    (void)FAIL(why, "NVRTC failed on the equation's code: %.1200s", log ? log : "");
    free(log);
    return false;
}

static bool build(void *user, const char *source, const char *product, failure *why) {
    if (!nvrtc_library())
        return FAIL(why,
                    "a typed equation needs NVRTC on the GPU, and libnvrtc.so.%d is not found; "
                    "add the CUDA toolkit's libraries to LD_LIBRARY_PATH",
                    CUDART_VERSION / 1000);
    const char *const flags[] = {((compilation *)user)->target, "--fmad=false", "-std=c++17", "-w"};
    nvrtcProgram program = nullptr;
    if (NVRTC(nvrtcCreateProgram)(&program, source, "model.cu", 0, nullptr, nullptr) !=
        NVRTC_SUCCESS)
        return NO_MEMORY(why);
    const bool ok =
        NVRTC(nvrtcCompileProgram)(program, sizeof flags / sizeof *flags, flags) == NVRTC_SUCCESS
            ? save_product(program, product, why)
            : refuse_with_log(program, why);
    NVRTC(nvrtcDestroyProgram)(&program);
    return ok;
}

static bool load_product(void *user, const char *product, failure *why) {
    static const char *const names[GPU_STAGES] = {"start_kernel", "integrate_", "spread_",
                                                  "propagate_kernel", "finish_kernel"};
    const compilation *c = (compilation *)user;
    size_t size = 0;
    char *bytes = cache_read_file(product, &size);
    cudaLibrary_t library = nullptr;
    bool ok =
        (bytes || FAIL(why, "cannot read %s", product)) &&
        cuda_ok(cudaLibraryLoadData(&library, bytes, nullptr, nullptr, 0, nullptr, nullptr, 0),
                why);
    free(bytes);
    c->module->library = library;
    for (int stage = 0; ok && stage < GPU_STAGES; stage++) {
        const bool numbered = stage == GPU_INTEGRATE || stage == GPU_SPREAD;
        char name[32];
        snprintf(name, sizeof name, "%s%.*s", names[stage], numbered, "01234567" + c->features);
        cudaKernel_t kernel = nullptr;
        ok = cuda_ok(cudaLibraryGetKernel(&kernel, library, name), why);
        c->module->kernels.entry[stage] = kernel;
    }
    if (!ok)
        c->module->release();
    return ok;
}

bool gpu_module::load(const kernel_order &order, const gpu_info &gpu, failure *why) {
    compilation c = {this, order.features, ""};
    char compiler[64];
    snprintf(c.target, sizeof c.target, "-arch=sm_%d%d", gpu.major, gpu.minor);
    snprintf(compiler, sizeof compiler, "nvrtc %d %s", CUDART_VERSION, c.target);
    char *source = source_text(&order, "#define KERNEL_LINKAGE extern \"C\"\n", "launch_gpu.h");
    const cache_request request = {source, compiler, ".cubin", build, load_product, &c};
    const bool ok = (source || NO_MEMORY(why)) && cache_load(&request, why);
    free(source);
    return ok;
}

void gpu_module::release() {
    if (library)
        cudaLibraryUnload((cudaLibrary_t)library);
    *this = {};
}

#else

bool gpu_module::load(const kernel_order &, const gpu_info &, failure *why) {
    return FAIL(why, "a typed equation on the GPU needs a build with CUDA 12.8 or later");
}

void gpu_module::release() {
}

#endif
