#include "backend/opencl/device.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/assay.h"

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 32 };
enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10DE };

static opencl_device devices[MOST_DEVICES];
static device_count found;

/* Of any width, on a little-endian host. 0 if the device has no answer. */
static uint64_t ask(const opencl_device *d, unsigned question) {
    uint64_t answer = 0;
    return cl.GetDeviceInfo(d->id, question, sizeof answer, &answer, NULL) == 0 ? answer : 0;
}

static phrase ask_text(const opencl_device *d, unsigned question) {
    phrase answer = {0};
    cl.GetDeviceInfo(d->id, question, sizeof answer.text - 1, answer.text, NULL);
    return answer;
}

/* For the tests, which have no such devices: see docs/architecture.md. */
static bool pretends(const char *trait) {
    const char *traits = getenv("DUFFING_OPENCL_PRETEND");
    return traits && strstr(traits, trait);
}

static const char *find_flaw(const opencl_device *d) {
    if (!ask(d, OCL_DEVICE_AVAILABLE) || !ask(d, OCL_DEVICE_COMPILER_AVAILABLE))
        return "it is not available, or has no compiler";
    if (strcmp(ask_text(d, OCL_DEVICE_OPENCL_C_VERSION).text, "OpenCL C 1.2") < 0 ||
        strcmp(ask_text(d, OCL_DEVICE_PROFILE).text, "FULL_PROFILE") != 0)
        return "it lacks the full profile of OpenCL 1.2";
    if (ask(d, OCL_DEVICE_ADDRESS_BITS) != 64 || !ask(d, OCL_DEVICE_ENDIAN_LITTLE))
        return "its addresses are not of 64 bits, or its bytes not in the host's order";
    return NULL;
}

/* The specification has every operation on doubles correctly rounded, but not on floats. */
static void judge_floats(opencl_device *d, bool doubles) {
    const uint64_t floats = ask(d, OCL_DEVICE_SINGLE_FP_CONFIG);
    const uint64_t needed = OCL_FP_DENORM | OCL_FP_INF_NAN | OCL_FP_ROUND_TO_NEAREST;
    d->rounds_division = floats & OCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    d->unlike[PRECISION_SINGLE] = !doubles ? "it works out the constants without doubles"
                                  : !d->rounds_division
                                      ? "it rounds the division and the root of floats its own way"
                                  : (floats & needed) != needed ? "it has no subnormal floats"
                                                                : NULL;
}

static void size_up(opencl_device *d, bool doubles) {
    const uint64_t vendor = ask(d, OCL_DEVICE_VENDOR_ID);
    const int units = (int)ask(d, OCL_DEVICE_MAX_COMPUTE_UNITS);
    const bool large_units = d->is_gpu && (vendor == VENDOR_AMD || vendor == VENDOR_NVIDIA);
    const bool wide =
        (vendor == VENDOR_AMD && ask(d, OCL_DEVICE_WAVEFRONT_WIDTH_AMD) == 64) || pretends("wide");
    for (d->width = wide ? 2 * WARP : WARP;
         d->width > 1 && (uint64_t)d->width > ask(d, OCL_DEVICE_MAX_WORK_GROUP_SIZE);)
        d->width /= 2;
    d->schedulers = (int)fmax(1, large_units ? 4 * units : units) * (pretends("local") ? 4 : 1);
    d->local_memory =
        d->width >= WARP &&
        ((d->is_gpu && ask(d, OCL_DEVICE_LOCAL_MEM_TYPE) == OCL_LOCAL) || pretends("local"));
    d->memory = ask(d, OCL_DEVICE_GLOBAL_MEM_SIZE);
    d->largest_buffer = pretends("small") ? 1 << 20 : ask(d, OCL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const double floats =
        1e6 * fmax((double)ask(d, OCL_DEVICE_MAX_CLOCK_FREQUENCY), 1000) * d->schedulers * WARP;
    d->info.pace = (pace){{doubles ? floats / 2 : 0, floats}, {1e-9, 1e-9}};
    d->info.streams = d->is_gpu ? USUAL_STREAMS : 1;
    phrase_add(&d->info.details, "%s, %.1f GiB of memory, %d compute units, %s",
               d->is_gpu ? "a GPU" : "not a GPU", (double)d->memory / (1 << 30), units, d->driver);
}

static void inquire(opencl_device *d) {
    phrase platform = {0};
    unsigned bus[4];
    cl.GetPlatformInfo(d->platform, OCL_PLATFORM_NAME, sizeof platform.text - 1, platform.text,
                       NULL);
    snprintf(d->driver, sizeof d->driver, "%.60s %.90s", platform.text,
             ask_text(d, OCL_DRIVER_VERSION).text);
    snprintf(d->info.name, sizeof d->info.name, "%.90s", ask_text(d, OCL_DEVICE_NAME).text);
    if (cl.GetDeviceInfo(d->id, OCL_DEVICE_PCI_BUS_INFO_KHR, sizeof bus, bus, NULL) == 0)
        d->info.card = card_at((int)bus[0], (int)bus[1], (int)bus[2]);
    const bool doubles = ask(d, OCL_DEVICE_DOUBLE_FP_CONFIG) != 0 && !pretends("single");
    d->is_gpu = ask(d, OCL_DEVICE_TYPE) & OCL_DEVICE_TYPE_GPU || pretends("gpu");
    d->flaw = find_flaw(d);
    judge_floats(d, doubles);
    size_up(d, doubles);
    if (!doubles)
        phrase_add(&d->info.details, "; it has no doubles, and so takes only --precision single");
    if (d->unlike[PRECISION_SINGLE])
        phrase_add(&d->info.details, "; in single precision its bits may differ");
}

/* Where a driver does not tell the place of its cards, one of the same vendor may be any of them.
 */
static bool is_same_card(const opencl_device *a, const opencl_device *b) {
    if (a->platform == b->platform || !a->is_gpu || !b->is_gpu)
        return false;
    return a->info.card && b->info.card
               ? a->info.card == b->info.card
               : ask(a, OCL_DEVICE_VENDOR_ID) == ask(b, OCL_DEVICE_VENDOR_ID);
}

static int standing(const opencl_device *d) {
    return d->flaw ? 0 : d->is_repeat ? 1 : d->is_gpu ? 3 : 2;
}

static int by_preference(const void *one, const void *other) {
    const opencl_device *a = one, *b = other;
    const double *first = a->info.pace.rate, *second = b->info.pace.rate;
    if (standing(a) != standing(b))
        return standing(b) - standing(a);
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (first[precision] != second[precision])
            return first[precision] > second[precision] ? -1 : 1;
    return a->number - b->number;
}

static void list_devices(void) {
    const uint64_t kinds = OCL_DEVICE_TYPE_CPU | OCL_DEVICE_TYPE_GPU | OCL_DEVICE_TYPE_ACCELERATOR;
    handle platforms[MOST_PLATFORMS], ids[MOST_DEVICES];
    unsigned platform_count = 0, count = 0;
    if (cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != 0)
        return;
    for (unsigned p = 0; p < platform_count && p < MOST_PLATFORMS; p++) {
        if (cl.GetDeviceIDs(platforms[p], kinds, MOST_DEVICES, ids, &count) != 0)
            continue;
        for (unsigned i = 0; i < count && found.all < MOST_DEVICES; i++, found.all++) {
            devices[found.all] =
                (opencl_device){.number = found.all, .platform = platforms[p], .id = ids[i]};
            inquire(&devices[found.all]);
        }
    }
    qsort(devices, (size_t)found.all, sizeof *devices, by_preference);
    for (opencl_device *d = devices; d < devices + found.all; d++)
        for (const opencl_device *better = devices; better < d; better++)
            d->is_repeat = d->is_repeat || (!better->is_repeat && is_same_card(better, d));
    qsort(devices, (size_t)found.all, sizeof *devices, by_preference);
    for (int i = 0; i < found.all; i++)
        devices[i].number = i, found.gpus += standing(&devices[i]) == 3;
}

bool opencl_count(device_count *count, failure *why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *count = (device_count){0};
    if (!opencl_load(why))
        return false;
    pthread_once(&once, list_devices);
    *count = found;
    return found.all > 0 || FAIL(why, "OpenCL finds no device; install your GPU's driver for it");
}

opencl_device *opencl_find(int number, failure *why) {
    opencl_device *d = &devices[number];
    return !d->flaw || FAIL(why, "%s: %s", d->info.name, d->flaw) ? d : NULL;
}

static bool start(opencl_device *d, failure *why) {
    const intptr_t properties[] = {OCL_CONTEXT_PLATFORM, (intptr_t)d->platform, 0};
    int result = 0;
    if (!d->context)
        d->context = cl.CreateContext(properties, 1, &d->id, NULL, NULL, &result);
    bool ok = opencl_ok(result, "start the device", why);
    for (int precision = !opencl_has_doubles(d); ok && precision < PRECISION_COUNT; precision++)
        ok = d->rate[precision] > 0 || assay_device(d, precision, why);
    return ok;
}

const opencl_device *opencl_start(int number, failure *why) {
    static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
    opencl_device *d = opencl_find(number, why);
    pthread_mutex_lock(&guard);
    const bool ok = d && start(d, why);
    pthread_mutex_unlock(&guard);
    return ok ? d : NULL;
}
