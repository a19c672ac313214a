/* What this machine's processor is and can do. */
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu.h"
#include "base/text.h"

const char *const isa_names[ISA_COUNT] = {"scalar", "avx2", "avx512"};

bool cpu_supports(isa_id isa) {
#if defined(__x86_64__)
    if (isa == ISA_ID_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    if (isa == ISA_ID_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return isa == ISA_ID_SCALAR;
}

static bool choose_isa(isa_id *chosen, failure *why) {
    const char *forced = getenv("DUFFING_ISA");
    const bool free_choice = !forced || !*forced;
    for (int i = ISA_COUNT - 1; i >= 0; i--) {
        *chosen = (isa_id)i;
        if (free_choice ? cpu_supports(*chosen) : strcmp(forced, isa_names[i]) == 0)
            return cpu_supports(*chosen) ||
                   FAIL(why, "DUFFING_ISA=%s: this CPU lacks that instruction set", isa_names[i]);
    }
    return REFUSE(why, "DUFFING_ISA=%.40s: choose scalar, avx2 or avx512", forced ? forced : "");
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

bool cpu_describe(cpu_info *info, failure *why) {
    read_name(info->name, sizeof info->name);
    info->threads = omp_get_max_threads();
    info->cores = count_cores();
    return choose_isa(&info->isa, why);
}

backend *cpu_open_best(int threads, failure *why) {
    isa_id isa = ISA_ID_SCALAR;
    return choose_isa(&isa, why) ? cpu_open(isa, threads, why) : NULL;
}
