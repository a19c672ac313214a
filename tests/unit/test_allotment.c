/* What cgroups and Slurm allot to a process, read from made-up trees, and how ranks share it. */
#include <omp.h>

#include "backend/allotment.h"
#include "backend/cache.h"
#include "backend/cpu/cpu.h"
#include "check.h"
#include "scratch.h"

#define V2_MOUNT "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"

/* These stand in for OpenMP's, so that the machine has 64 CPUs. */
int omp_get_num_procs(void) {
    return 64;
}

int omp_get_max_threads(void) {
    return 64;
}

static void put(const char *root, const char *name, const char *text) {
    failure why;
    char *path = text_format("%s/%s", root, name), *folder = path_folder(path);
    assert_true(path_prepare_folder(folder, &why));
    assert_true(cache_write_file(path, text, strlen(text), &why));
    free(folder);
    free(path);
}

static allotment read_with(const char *root, const char *variable, const char *text) {
    setenv(variable, text, 1);
    const allotment a = allotment_read(root);
    unsetenv(variable);
    return a;
}

static int cpus_among(allotment a, int ranks) {
    const allotment all[] = {a, a, a, a};
    return allotment_share(all, ranks, 0).cpus;
}

static int cpus_in(const char *root) {
    return cpus_among(allotment_read(root), 1);
}

TEST(the_tightest_quota_on_the_way_up_counts_and_is_rounded_up) {
    assert_int_equal(cpus_in(*state), 64);
    put(*state, "proc/self/cgroup", "0::/job/step/task\n");
    put(*state, "proc/self/mountinfo", V2_MOUNT);
    put(*state, "cpu.max", "100000 100000\n");
    put(*state, "cg/job/step/task/cpu.max", "max 100000\n");
    assert_int_equal(cpus_in(*state), 64);
    put(*state, "cg/job/step/cpu.max", "600000 50000\n");
    assert_int_equal(cpus_in(*state), 12);
    put(*state, "cg/cpu.max", "250000 100000\n");
    assert_int_equal(cpus_in(*state), 3);
    put(*state, "cg/job/cpu.max", "1000 100000\n");
    assert_int_equal(cpus_in(*state), 1);
}

TEST(version_1_is_read_where_a_container_mounts_its_subtree) {
    put(*state, "proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/a\\x2db/inner\n0::/\n");
    put(*state, "proc/self/mountinfo",
        V2_MOUNT "31 24 0:27 / /set rw - cgroup cgroup rw,cpuset\n"
                 "32 24 0:28 /a /set rw - cgroup cgroup rw,cpu,cpuacct\n"
                 "33 24 0:28 /a\\134x2db /v\\0401 rw - cgroup cgroup rw,cpu,cpuacct\n");
    put(*state, "set/cpu.cfs_quota_us", "100000\n");
    put(*state, "set/cpu.cfs_period_us", "100000\n");
    put(*state, "v 1/inner/cpu.cfs_quota_us", "-1\n");
    put(*state, "v 1/inner/cpu.cfs_period_us", "100000\n");
    put(*state, "v 1/cpu.cfs_quota_us", "500000\n");
    assert_int_equal(cpus_in(*state), 64);
    put(*state, "v 1/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cpus_in(*state), 5);
}

TEST(ranks_divide_only_the_quotas_that_they_have_in_common) {
    allotment all[2];
    put(*state, "proc/self/mountinfo", V2_MOUNT);
    put(*state, "cg/job/cpu.max", "1000000 100000\n");
    put(*state, "cg/job/0/cpu.max", "400000 100000\n");
    put(*state, "cg/job/1/cpu.max", "800000 100000\n");
    for (int rank = 0; rank < 2; rank++) {
        put(*state, "proc/self/cgroup", rank ? "0::/job/1\n" : "0::/job/0\n");
        all[rank] = allotment_read(*state);
    }
    assert_int_equal(allotment_share(all, 2, 0).cpus, 4);
    assert_int_equal(allotment_share(all, 2, 1).cpus, 5);
}

TEST(ranks_divide_what_slurm_gives_a_node_but_not_what_it_gives_a_task) {
    assert_int_equal(cpus_among(allotment_read(*state), 4), 16);
    setenv("SLURM_CPUS_ON_NODE", "24", 1);
    assert_int_equal(cpus_in(*state), 24);
    assert_int_equal(cpus_among(read_with(*state, "SLURM_CPUS_PER_TASK", "none"), 4), 6);
    assert_int_equal(cpus_among(read_with(*state, "SLURM_CPUS_PER_TASK", "8"), 4), 8);
    assert_int_equal(cpus_among(read_with(*state, "SLURM_CPUS_PER_TASK", "100"), 1), 64);
    assert_int_equal(cpus_among(read_with(*state, "SLURM_CPUS_ON_NODE", "2"), 4), 1);
}

TEST(ranks_share_gpus_only_with_those_that_see_the_same) {
    allotment all[4];
    for (int rank = 0; rank < 4; rank++)
        all[rank] = read_with(*state, "CUDA_VISIBLE_DEVICES", rank % 2 ? "2,3" : "0,1");
    for (int rank = 0; rank < 4; rank++) {
        assert_int_equal(allotment_share(all, 4, rank).gpu_place, rank / 2);
        assert_int_equal(allotment_share(all, 4, rank).gpu_sharers, 2);
    }
}

TEST(two_gpus_called_0_are_told_apart_by_their_device_files) {
    allotment all[2];
    for (int rank = 0; rank < 2; rank++) {
        char *root = text_format("%s/%d", (char *)*state, rank);
        put(root, rank ? "dev/nvidia1" : "dev/nvidia0", "");
        all[rank] = read_with(root, "CUDA_VISIBLE_DEVICES", "0");
        free(root);
    }
    assert_int_equal(allotment_share(all, 2, 1).gpu_place, 0);
    assert_int_equal(allotment_share(all, 2, 1).gpu_sharers, 1);
}

static void assert_opens(int asked, int threads) {
    failure why;
    setenv("DUFFING_ISA", "scalar", 1);
    backend *cpu = cpu_open(asked, &why);
    assert_int_equal(cpu->host_threads, threads);
    assert_near(cpu->pace.rate[0], cpu_pace(0, 1).rate[0], 0);
    cpu->close(cpu);
}

TEST(the_threads_follow_the_allotment_unless_asked_for_and_the_pace_always_does) {
    setenv("SLURM_CPUS_PER_TASK", "1", 1);
    assert_opens(0, 1);
    assert_opens(5, 5);
    setenv("OMP_NUM_THREADS", "64", 1);
    assert_opens(0, 64);
}

int main(void) {
    unsetenv("SLURM_CPUS_PER_TASK");
    unsetenv("SLURM_CPUS_ON_NODE");
    unsetenv("OMP_NUM_THREADS");
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_tightest_quota_on_the_way_up_counts_and_is_rounded_up),
        IN_SCRATCH(version_1_is_read_where_a_container_mounts_its_subtree),
        IN_SCRATCH(ranks_divide_only_the_quotas_that_they_have_in_common),
        IN_SCRATCH(ranks_divide_what_slurm_gives_a_node_but_not_what_it_gives_a_task),
        IN_SCRATCH(ranks_share_gpus_only_with_those_that_see_the_same),
        IN_SCRATCH(two_gpus_called_0_are_told_apart_by_their_device_files),
        cmocka_unit_test(
            the_threads_follow_the_allotment_unless_asked_for_and_the_pace_always_does),
    };
    return cmocka_run_group_tests_name("allotment", tests, NULL, NULL);
}
