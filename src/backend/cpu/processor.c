/* What this machine's processor is and can do. */
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/allotment.h"
#include "backend/cpu/module.h"
#include "base/text.h"
#include "built.h"

#define HAS(feature) &&__builtin_cpu_supports(feature)
#define DETECT(name, flags, features)                                                              \
    static bool supports_##name(void) {                                                            \
        return true features;                                                                      \
    }
#define LISTED(name, flags, features) {#name, flags, supports_##name},

EACH_ISA(DETECT)

const instruction_set instruction_sets[] = {EACH_ISA(LISTED)};

bool cpu_choose_isa(int *isa, failure *why) {
    const char *forced = getenv("DUFFING_ISA");
    phrase names = {0};
    for (*isa = (int)COUNT_OF(instruction_sets) - 1; *isa >= 0; --*isa) {
        const instruction_set *set = &instruction_sets[*isa];
        if (!forced || !*forced ? set->is_supported() : strcmp(forced, set->name) == 0)
            return set->is_supported() ||
                   FAIL(why, "DUFFING_ISA=%s: this CPU lacks that instruction set", set->name);
    }
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++)
        phrase_add(&names, "%s%s",
                   i == 0                               ? ""
                   : i + 1 < COUNT_OF(instruction_sets) ? ", "
                                                        : " or ",
                   instruction_sets[i].name);
    return REFUSE(why, "DUFFING_ISA=%.40s: choose %s", forced ? forced : "", names.text);
}

static void read_name(char *name, size_t size) {
    snprintf(name, size, "unknown processor");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        char *colon = strchr(line, ':');
        if (colon && strncmp(line, "model name", strlen("model name")) == 0) {
            snprintf(name, size, "%s", text_trim(colon + 1));
            break;
        }
    }
    fclose(file);
}

/* A core is known by the first of its hardware threads. */
static size_t core_of(size_t thread) {
    char text[96];
    snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list",
             thread);
    FILE *file = fopen(text, "re");
    if (!file)
        return thread;
    const size_t first = fgets(text, sizeof text, file) ? strtoul(text, NULL, 10) : thread;
    fclose(file);
    return first;
}

static int count_cores(void) {
    cpu_set_t allowed, cores;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) < omp_get_num_procs()) /* OpenMP has pinned this thread */
        return omp_get_num_procs();
    CPU_ZERO(&cores);
    for (size_t thread = 0; thread < CPU_SETSIZE; thread++)
        if (CPU_ISSET(thread, &allowed)) {
            const size_t core = core_of(thread);
            CPU_SET(core, &cores);
        }
    return CPU_COUNT(&cores);
}

int cpu_allotted(void) {
    const allotment own = allotment_read("");
    return allotment_share(&own, 1, 0).cpus;
}

int cpu_threads(int cpus) {
    const char *asked = getenv("OMP_NUM_THREADS");
    const int threads = omp_get_max_threads();
    return (asked && strtol(asked, NULL, 10) > 0) || threads < cpus ? threads : cpus;
}

bool cpu_describe(cpu_info *info, failure *why) {
    read_name(info->name, sizeof info->name);
    const int cpus = cpu_allotted(), cores = count_cores();
    info->threads = cpu_threads(cpus);
    info->cores = cores < cpus ? cores : cpus;
    return cpu_choose_isa(&info->isa, why);
}

static bool present(failure *why) {
    (void)why;
    return true;
}

static bool count(device_count *devices, failure *why) {
    *devices = (device_count){.all = 1};
    return present(why);
}

static bool describe(int device, device_info *info, failure *why) {
    cpu_info cpu;
    (void)device;
    if (!cpu_describe(&cpu, why))
        return false;
    *info = (device_info){.pace = cpu_pace(cpu.isa, cpu.cores), .streams = 1};
    memcpy(info->name, cpu.name, sizeof cpu.name);
    phrase_add(&info->details, "%d core%s, %d thread%s, instruction set %s", cpu.cores,
               plural((size_t)cpu.cores), cpu.threads, plural((size_t)cpu.threads),
               instruction_sets[cpu.isa].name);
    return true;
}

static backend *open_device(int device, int threads, failure *why) {
    (void)device;
    return cpu_open(threads, why);
}

const backend_driver cpu_driver = {
    "cpu", present, count, describe, open_device, cpu_compile_seconds, false, NULL};
