#include "backend/cuda/nvrtc.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cache.h"
#include "backend/source.h"
#include "base/path.h"
#include "base/text.h"

#define NEXT_STEP "name a libnvrtc.so.%d that works in DUFFING_NVRTC"

/* What a program yields: its size, and then its bytes. */
typedef struct {
    int (*size)(void *program, size_t *size);
    int (*get)(void *program, char *bytes);
} output;

/* Each function gives 0 on success. Declared here, they need no toolkit to build or to test. */
typedef struct {
    int (*version)(int *major, int *minor);
    int (*arch_count)(int *count);
    int (*archs)(int *archs);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int flag_count, const char *const *flags);
    int (*destroy)(void **program);
    output cubin, ptx, log;
} nvrtc;

static bool find_functions(void *library, nvrtc *n, failure *why) {
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {{"nvrtcVersion", &n->version},
                     {"nvrtcGetNumSupportedArchs", &n->arch_count},
                     {"nvrtcGetSupportedArchs", &n->archs},
                     {"nvrtcCreateProgram", &n->create},
                     {"nvrtcCompileProgram", &n->compile},
                     {"nvrtcDestroyProgram", &n->destroy},
                     {"nvrtcGetCUBINSize", &n->cubin.size},
                     {"nvrtcGetCUBIN", &n->cubin.get},
                     {"nvrtcGetPTXSize", &n->ptx.size},
                     {"nvrtcGetPTX", &n->ptx.get},
                     {"nvrtcGetProgramLogSize", &n->log.size},
                     {"nvrtcGetProgramLog", &n->log.get}};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const void *address = dlsym(library, functions[i].name);
        if (!address)
            return FAIL(why, "is too old, as it lacks %s", functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return true;
}

/* NVRTC asks the loader for its builtins by name, which finds a library that is loaded already. */
static void load_builtins(const nvrtc *n) {
    Dl_info about;
    int major = 0, minor = 0;
    if (n->version(&major, &minor) != 0 || !dladdr((void *)n->version, &about))
        return;
    char *file = path_follow(about.dli_fname), *folder = file ? path_folder(file) : NULL;
    char *path = folder ? text_format("%s/libnvrtc-builtins.so.%d.%d", folder, major, minor) : NULL;
    if (path)
        dlopen(path, RTLD_LAZY);
    free(path);
    free(folder);
    free(file);
}

/* The newest that NVRTC knows and the GPU can run, or 0. */
static int nearest_arch(const nvrtc *n, int arch) {
    int count = 0, nearest = 0;
    int *known = n->arch_count(&count) == 0 ? calloc((size_t)count + 1, sizeof *known) : NULL;
    if (known && n->archs(known) == 0)
        for (int i = 0; i < count; i++)
            nearest = known[i] <= arch && known[i] > nearest ? known[i] : nearest;
    free(known);
    return nearest;
}

static char *fetch(output from, void *program, size_t *size) {
    char *bytes = from.size(program, size) == 0 ? calloc(*size + 1, 1) : NULL;
    if (bytes && from.get(program, bytes) == 0)
        return bytes;
    free(bytes);
    return NULL;
}

/* The code, or NULL with a cause that goes on from the library's name. */
static char *compile(const nvrtc *n, int arch, const char *source, size_t *size, failure *why) {
    const int nearest = nearest_arch(n, arch);
    if (nearest == 0) {
        (void)FAIL(why, "knows no GPU as old as compute capability %d.%d", arch / 10, arch % 10);
        return NULL;
    }
    char target[32];
    snprintf(target, sizeof target, "-arch=%s_%d", nearest == arch ? "sm" : "compute", nearest);
    const char *const flags[] = {target, "--fmad=false", "-std=c++17", "-w"};
    void *program = NULL;
    char *code = NULL;
    const char *texts[MAX_KERNEL_HEADERS], *paths[MAX_KERNEL_HEADERS];
    for (size_t i = 0; i < kernel_header_count; i++)
        texts[i] = kernel_headers[i].text, paths[i] = kernel_headers[i].path;
    load_builtins(n);
    if (n->create(&program, source, "model.cu", (int)kernel_header_count, texts, paths) == 0 &&
        n->compile(program, COUNT_OF(flags), flags) == 0)
        code = fetch(nearest == arch ? n->cubin : n->ptx, program, size);
    char *log = program && !code ? fetch(n->log, program, size) : NULL;
    if (!code)
        (void)FAIL(why, "failed on the equation's code: %.1200s", log ? text_trim(log) : "");
    free(log);
    if (program)
        n->destroy(&program);
    return code;
}

/* Adds the libraries of that name under the folder of a toolkit, of conda or of pip. A pattern
 * without a match is kept, since the folder's own name may hold a bracket. */
static void look_under(const char *root, const char *name, glob_t *found) {
    static const char *const layouts[] = {"lib64", "lib", "targets/*/lib",
                                          "lib/python3*/site-packages/nvidia/*/lib",
                                          "../nvidia/*/lib"};
    for (size_t i = 0; root && *root == '/' && i < COUNT_OF(layouts); i++) {
        char *pattern = text_format("%s/%s/%s", root, layouts[i], name);
        if (pattern)
            glob(pattern, GLOB_NOCHECK | (found->gl_pathv ? GLOB_APPEND : 0), NULL, found);
        free(pattern);
    }
}

/* Tries `first`, and then the others. The cause is that of the first to load. They stay loaded,
 * since the next equation would wait for them again. */
static char *compile_with_any(const char *first, const glob_t *others, const nvrtc_target *t,
                              const char *source, size_t *size, failure *why) {
    bool loaded = false;
    for (size_t i = 0; i <= others->gl_pathc; i++) {
        const char *path = i == 0 ? first : others->gl_pathv[i - 1];
        void *library = dlopen(path, RTLD_LAZY);
        if (!library && i == 0)
            (void)FAIL(why,
                       "a typed equation needs NVRTC on the GPU: %.600s; " NEXT_STEP
                       ", install the CUDA toolkit, or pip install duffing[cuda]",
                       dlerror(), t->version);
        if (!library)
            continue;
        nvrtc n;
        failure cause;
        char *code =
            find_functions(library, &n, &cause) ? compile(&n, t->arch, source, size, &cause) : NULL;
        if (code)
            return code;
        if (!loaded)
            (void)FAIL(why, "NVRTC (%.300s) %.1300s; " NEXT_STEP, path, cause.message, t->version);
        loaded = true;
    }
    return NULL;
}

/* That of our Python package, if this is its library: pip puts NVIDIA's wheel beside it. */
static char *own_folder(void) {
    Dl_info about;
    return dladdr((void *)own_folder, &about) && text_ends_with(about.dli_fname, ".so")
               ? path_folder(about.dli_fname)
               : NULL;
}

bool nvrtc_compile(const nvrtc_target *target, const char *source, const char *product,
                   failure *why) {
    const char *chosen = getenv("DUFFING_NVRTC");
    const bool search = !chosen || !*chosen;
    char *own = own_folder();
    const char *const roots[] = {own,
                                 getenv("CUDA_HOME"),
                                 getenv("CUDA_PATH"),
                                 getenv("CONDA_PREFIX"),
                                 getenv("VIRTUAL_ENV"),
                                 target->toolkit,
                                 "/usr/local/cuda"};
    char name[32];
    snprintf(name, sizeof name, "libnvrtc.so.%d", target->version);
    glob_t others = {0};
    for (size_t i = 0; search && i < COUNT_OF(roots); i++)
        look_under(roots[i], name, &others);
    size_t size = 0;
    char *code = compile_with_any(search ? name : chosen, &others, target, source, &size, why);
    const bool ok = code && cache_write_file(product, code, size, why);
    free(code);
    free(own);
    globfree(&others);
    return ok;
}
