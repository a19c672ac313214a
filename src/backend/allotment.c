#include "backend/allotment.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/text.h"

enum { OWN_POOL, NODE_POOL, AFFINITY_POOL, CGROUP_POOL };

/* Whatever is not a positive number sets no limit. A part of a CPU still takes a thread. */
static bool add_limit(allotment *a, double cpus, uint64_t pool) {
    if (!(cpus > 0 && cpus < INT_MAX) || a->limit_count == MAX_CPU_LIMITS)
        return false;
    a->limits[a->limit_count].cpus = (int)ceil(cpus);
    a->limits[a->limit_count++].pool = pool;
    return true;
}

static double variable(const char *name) {
    const char *text = getenv(name);
    return text ? (double)strtol(text, NULL, 10) : 0;
}

static FILE *open_in(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    FILE *file = path ? fopen(path, "re") : NULL;
    free(path);
    return file;
}

/* The number at `place` in a file of one line, or 0. */
static double number_in(const char *folder, const char *name, int place) {
    FILE *file = open_in(folder, name);
    char line[64], *next = line;
    long long number = 0;
    if (file && fgets(line, sizeof line, file))
        for (int i = 0; i <= place; i++)
            number = strtoll(next, &next, 10);
    if (file)
        fclose(file);
    return (double)number;
}

/* A quota binds all cgroups below it, so each counts up to the mount, `top` bytes into the path. */
static void add_quotas(allotment *a, char *folder, size_t top, bool v2) {
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        const double quota = number_in(folder, v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        struct stat about;
        if (quota > 0 && stat(folder, &about) == 0)
            add_limit(a, quota / number_in(folder, v2 ? "cpu.max" : "cpu.cfs_period_us", v2),
                      checksum_add(checksum_add(CGROUP_POOL, about.st_dev), about.st_ino));
    }
}

static bool lists_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

/* The next path in a line of mountinfo, which writes blanks and backslashes in octal. */
static const char *take_path(char **line) {
    char *path = strsep(line, " ");
    for (char *c = path; c && (c = strchr(c, '\\')) && strlen(c) > 3; c++) {
        *c = (char)((c[1] - '0') * 64 + (c[2] - '0') * 8 + (c[3] - '0'));
        memmove(c + 1, c + 4, strlen(c + 4) + 1);
    }
    return path ? path : "";
}

/* The line is: ID PARENT DEVICE SUBTREE MOUNT ... - TYPE SOURCE OPTIONS. A container mounts only a
 * subtree of the cgroups. */
static void add_mount(allotment *a, const char *root, char *line, const char *cgroup, bool v2) {
    if (!strstr(line, v2 ? " - cgroup2 " : " - cgroup ") ||
        !(v2 || lists_cpu(strrchr(line, ' ') + 1)))
        return;
    for (int i = 0; i < 3; i++)
        strsep(&line, " ");
    const char *subtree = take_path(&line), *mount = take_path(&line);
    const size_t above = strcmp(subtree, "/") == 0 ? 0 : strlen(subtree);
    if (strncmp(cgroup, subtree, above) != 0 || (cgroup[above] && cgroup[above] != '/'))
        return;
    char *folder = text_format("%s%s%s", root, mount, cgroup + above);
    if (folder)
        add_quotas(a, folder, strlen(root) + strlen(mount), v2);
    free(folder);
}

/* Each line is ID:CONTROLLERS:CGROUP, and version 2 lists no controllers. */
static void add_cgroups(allotment *a, const char *root) {
    FILE *cgroups = open_in(root, "proc/self/cgroup"), *mounts = NULL;
    char line[PATH_MAX], mount[PATH_MAX];
    while (cgroups && fgets(line, sizeof line, cgroups)) {
        char *cgroup = text_trim(line);
        strsep(&cgroup, ":");
        char *controllers = strsep(&cgroup, ":");
        const bool v2 = cgroup && !*controllers;
        if (!cgroup || !(v2 || lists_cpu(controllers)) ||
            !(mounts = open_in(root, "proc/self/mountinfo")))
            continue;
        while (fgets(mount, sizeof mount, mounts))
            add_mount(a, root, text_trim(mount), cgroup, v2);
        fclose(mounts);
    }
    if (cgroups)
        fclose(cgroups);
}

static uint64_t affinity_pool(void) {
    cpu_set_t allowed;
    uint64_t pool = AFFINITY_POOL;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
            pool = CPU_ISSET(cpu, &allowed) ? checksum_add(pool, cpu) : pool;
    return pool;
}

/* Under a device cgroup every task may call its own GPU 0, so the variable alone does not tell. */
static uint64_t visible_gpus(const char *root) {
    const char *listed = getenv("CUDA_VISIBLE_DEVICES");
    uint64_t sum = checksum_text(0, listed ? listed : "all");
    char *pattern = text_format("%s/dev/nvidia[0-9]*", root);
    glob_t nodes = {0};
    if (pattern && glob(pattern, 0, NULL, &nodes) == 0)
        for (char **node = nodes.gl_pathv; *node; node++)
            sum = access(*node, R_OK | W_OK) == 0 ? checksum_text(sum, *node + strlen(root)) : sum;
    globfree(&nodes);
    free(pattern);
    return sum;
}

allotment allotment_read(const char *root) {
    allotment a = {.gpus = visible_gpus(root)};
    add_limit(&a, omp_get_num_procs(), affinity_pool());
    if (!add_limit(&a, variable("SLURM_CPUS_PER_TASK"), OWN_POOL))
        add_limit(&a, variable("SLURM_CPUS_ON_NODE"), NODE_POOL);
    add_cgroups(&a, root);
    return a;
}

static bool draws_on(const allotment *a, uint64_t pool) {
    for (int i = 0; i < a->limit_count; i++)
        if (a->limits[i].pool == pool)
            return pool != OWN_POOL;
    return false;
}

portion allotment_share(const allotment *all, int count, int own) {
    const allotment *a = &all[own];
    portion part = {.cpus = INT_MAX};
    for (int i = 0; i < a->limit_count; i++) {
        int sharers = 1;
        for (int other = 0; other < count; other++)
            sharers += other != own && draws_on(&all[other], a->limits[i].pool);
        part.cpus = (int)fmax(1, fmin(part.cpus, (double)a->limits[i].cpus / sharers));
    }
    for (int other = 0; other < count; other++)
        if (all[other].gpus == a->gpus)
            part.gpu_sharers++, part.gpu_place += other < own;
    return part;
}
