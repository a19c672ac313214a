#include "backend/opencl/api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define LIBRARY "libOpenCL.so.1"

struct opencl_functions cl;

static failure absence;
static pid_t loader;

static void load(void) {
#define NAMED(result, name, ...) {"cl" #name, (void *)&cl.name},
    static const struct {
        const char *name;
        void *pointer;
    } functions[] = {EACH_OPENCL_FUNCTION(NAMED)};
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    loader = getpid();
    if (!library)
        (void)FAIL(&absence,
                   LIBRARY " cannot be loaded; install your GPU's driver for OpenCL, and on "
                           "Debian or Ubuntu ocl-icd-libopencl1");
    for (size_t i = 0; library && i < COUNT_OF(functions); i++) {
        const void *address = dlsym(library, functions[i].name);
        if (!address)
            (void)FAIL(&absence, LIBRARY " is too old, as it lacks %s", functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
    }
}

bool opencl_load(failure *why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (absence.code != DUFFING_OK)
        return *why = absence, false;
    return getpid() == loader ||
           FAIL(why,
                "OpenCL does not work after a fork of a process that has used it; start workers "
                "with spawn or forkserver");
}

bool opencl_ok(int result, const char *doing, failure *why) {
    switch (result) {
    case 0:
        return true;
    case OCL_MEM_OBJECT_ALLOCATION_FAILURE:
        return FAIL(why, "the OpenCL device is out of memory; see what else is using it");
    case OCL_OUT_OF_HOST_MEMORY:
        return NO_MEMORY(why);
    case OCL_OUT_OF_RESOURCES:
    case OCL_INVALID_WORK_GROUP_SIZE:
        return FAIL(why,
                    "the OpenCL device lacks the resources to %s (error %d); fewer --exponents "
                    "need less",
                    doing, result);
    default:
        return FAIL(why, "OpenCL failed to %s, with error %d", doing, result);
    }
}
