/* As much of OpenCL 1.2 as we call. It is declared here and loaded at run time, so that the program
 * needs neither its headers nor its library. tests/unit/test_opencl_api.c holds it against those.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/failure.h"

/* CL_NAME is OCL_NAME. */
/* clang-format off */
#define EACH_OPENCL_CONSTANT(X) \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4) X(OUT_OF_RESOURCES, -5) X(OUT_OF_HOST_MEMORY, -6) \
    X(INVALID_WORK_GROUP_SIZE, -54) X(PLATFORM_NAME, 0x0902) X(DEVICE_TYPE_CPU, 2) \
    X(DEVICE_TYPE_GPU, 4) X(DEVICE_TYPE_ACCELERATOR, 8) X(DEVICE_TYPE, 0x1000) \
    X(DEVICE_VENDOR_ID, 0x1001) X(DEVICE_MAX_COMPUTE_UNITS, 0x1002) \
    X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) X(DEVICE_MAX_CLOCK_FREQUENCY, 0x100C) \
    X(DEVICE_ADDRESS_BITS, 0x100D) X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010) \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B) X(DEVICE_GLOBAL_MEM_SIZE, 0x101F) \
    X(DEVICE_LOCAL_MEM_TYPE, 0x1022) X(DEVICE_ENDIAN_LITTLE, 0x1026) X(DEVICE_AVAILABLE, 0x1027) \
    X(DEVICE_COMPILER_AVAILABLE, 0x1028) X(DEVICE_NAME, 0x102B) X(DRIVER_VERSION, 0x102D) \
    X(DEVICE_PROFILE, 0x102E) X(DEVICE_DOUBLE_FP_CONFIG, 0x1032) \
    X(DEVICE_OPENCL_C_VERSION, 0x103D) X(DEVICE_PCI_BUS_INFO_KHR, 0x410F) \
    X(DEVICE_WAVEFRONT_WIDTH_AMD, 0x4043) X(FP_DENORM, 1) X(FP_INF_NAN, 2) \
    X(FP_ROUND_TO_NEAREST, 4) X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128) X(LOCAL, 1) \
    X(CONTEXT_PLATFORM, 0x1084) X(QUEUE_PROFILING_ENABLE, 2) X(MEM_READ_WRITE, 1) \
    X(PROGRAM_BINARY_SIZES, 0x1165) X(PROGRAM_BINARIES, 0x1166) X(PROGRAM_BUILD_LOG, 0x1183) \
    X(PROFILING_COMMAND_START, 0x1282) X(PROFILING_COMMAND_END, 0x1283)
/* clang-format on */

#define OPENCL_CONSTANT(name, value) OCL_##name = (value),
enum { EACH_OPENCL_CONSTANT(OPENCL_CONSTANT) };

/* Any of its objects: a device, a context, a buffer, an event, ... */
typedef void *handle;

/* What each gives and takes. The last three of a command are the events before it, and its own. */
#define EVENTS unsigned, const handle *, handle *
#define ANSWER unsigned, size_t, void *, size_t *
#define CORNERS const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t
#define EACH_OPENCL_FUNCTION(X)                                                                    \
    X(int, GetPlatformIDs, unsigned, handle *, unsigned *)                                         \
    X(int, GetPlatformInfo, handle, ANSWER)                                                        \
    X(int, GetDeviceIDs, handle, uint64_t, unsigned, handle *, unsigned *)                         \
    X(int, GetDeviceInfo, handle, ANSWER)                                                          \
    X(handle, CreateContext, const intptr_t *, unsigned, const handle *, void *, void *, int *)    \
    X(handle, CreateCommandQueue, handle, handle, uint64_t, int *)                                 \
    X(handle, CreateBuffer, handle, uint64_t, size_t, void *, int *)                               \
    X(handle, CreateProgramWithSource, handle, unsigned, const char **, const size_t *, int *)     \
    X(handle, CreateProgramWithBinary, handle, unsigned, const handle *, const size_t *,           \
      const unsigned char **, int *, int *)                                                        \
    X(int, BuildProgram, handle, unsigned, const handle *, const char *, void *, void *)           \
    X(int, GetProgramInfo, handle, ANSWER)                                                         \
    X(int, GetProgramBuildInfo, handle, handle, ANSWER)                                            \
    X(handle, CreateKernel, handle, const char *, int *)                                           \
    X(int, SetKernelArg, handle, unsigned, size_t, const void *)                                   \
    X(int, EnqueueNDRangeKernel, handle, handle, unsigned, const size_t *, const size_t *,         \
      const size_t *, EVENTS)                                                                      \
    X(int, EnqueueReadBuffer, handle, handle, unsigned, size_t, size_t, void *, EVENTS)            \
    X(int, EnqueueWriteBuffer, handle, handle, unsigned, size_t, size_t, const void *, EVENTS)     \
    X(int, EnqueueReadBufferRect, handle, handle, unsigned, CORNERS, void *, EVENTS)               \
    X(int, EnqueueWriteBufferRect, handle, handle, unsigned, CORNERS, const void *, EVENTS)        \
    X(int, WaitForEvents, unsigned, const handle *)                                                \
    X(int, GetEventProfilingInfo, handle, ANSWER)                                                  \
    X(int, Flush, handle)                                                                          \
    X(int, Finish, handle)                                                                         \
    X(int, RetainEvent, handle)                                                                    \
    X(int, ReleaseEvent, handle)                                                                   \
    X(int, ReleaseKernel, handle)                                                                  \
    X(int, ReleaseProgram, handle)                                                                 \
    X(int, ReleaseMemObject, handle)                                                               \
    X(int, ReleaseCommandQueue, handle)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define OPENCL_POINTER(result, name, ...) result (*name)(__VA_ARGS__);

/* clName is cl.Name, once opencl_load has succeeded. */
extern struct opencl_functions { EACH_OPENCL_FUNCTION(OPENCL_POINTER) } cl;

bool opencl_load(failure *why);

/* True for 0; otherwise says what went wrong in the user's terms. */
bool opencl_ok(int result, const char *doing, failure *why);
