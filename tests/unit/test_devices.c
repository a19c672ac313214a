/* The choice of devices, among made-up GPUs that stand in for the rows of the registry. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "planned.h"
#include "study/devices.h"

#define LONG "omega = 1:2:100000\nperiods = 1000\nthreads = 1\n"
#define TYPED LONG "equation = x'' = -x^3 + sin(omega*t)\n"
#define MILLION "omega = 1:2:1000000\ndelta = 0.1\nbackend = gpu\n"
#define CPU "cpu (scalar, 1 thread)"

/* A letter for each GPU: good, slow, long in compiling, opening only once that has begun, or
 * failing to be described, opened or to compile. NULL is a driver that is too old. */
static const char *gpus;
static int open_count, prepared; /* the latter has a bit for each set of features */
static bool started;
static atomic_int compiled_ahead;
static int compiled_while_opening, opened_in_all;
static phrase notes;

static bool gpu_driver_present(failure *why) {
    return !gpus || *gpus || FAIL(why, "no driver");
}

static bool gpu_count(device_count *count, failure *why) {
    started = true;
    count->all = count->gpus = gpus ? (int)strlen(gpus) : 0;
    return gpu_driver_present(why) && (gpus || FAIL(why, "old driver"));
}

static bool gpu_describe(int device, device_info *info, failure *why) {
    const double rate = gpus[device] == 's' ? 1e6 : 1e13;
    *info = (device_info){.pace = {{rate, rate}, {32 / rate, 32 / rate}},
                          .streams = 3,
                          .settling_streams = 8,
                          .card = 1 + device};
    return gpus[device] != 'd' || FAIL(why, "lost");
}

static bool gpu_prepare(backend *gpu, const kernel_order *order, failure *why) {
    if (order->prebuilt)
        return true;
    prepared |= 1 << order->features;
    return gpus[gpu->name[0] - '0'] != 'c' || FAIL(why, "no NVRTC");
}

static void release(backend *self) {
    open_count--;
    free(self);
}

static backend *gpu_open(int device, int host_threads, failure *why) {
    if (gpus[device] == 'o') {
        (void)FAIL(why, "busy");
        return NULL;
    }
    backend *gpu = malloc(sizeof *gpu);
    assert_non_null(gpu);
    *gpu = (backend){.pace.rate = {1e13, 1e13},
                     .host_threads = host_threads,
                     .prepare = gpu_prepare,
                     .close = release};
    gpu->name[0] = (char)('0' + device);
    for (int waits = 0; gpus[device] == 'w' && !compiled_ahead && waits < 60000; waits++)
        usleep(1000);
    compiled_while_opening = compiled_ahead;
    opened_in_all++;
    open_count++;
    return gpu;
}

static double gpu_compile_seconds(const kernel_order *order) {
    (void)order;
    return gpus && *gpus == 'l' ? 1e6 : 0;
}

static void gpu_compile_ahead(int device, const kernel_order *order) {
    (void)device;
    compiled_ahead = 1 << order->features;
}

const backend_driver cuda_driver = {"gpu",    gpu_driver_present,  gpu_count, gpu_describe,
                                    gpu_open, gpu_compile_seconds, false,     gpu_compile_ahead};

/* The same for OpenCL: a good GPU, one that proves slow, or wide and half as fast as the CPU; one
 * that has no doubles or gives other bits; the card that is CUDA's first; or a processor. */
static const char *others = "";

static bool other_count(device_count *count, failure *why) {
    *count = (device_count){(int)strlen(others), (int)strcspn(others, "p")};
    return *others || FAIL(why, "no OpenCL");
}

static bool other_present(failure *why) {
    return strcspn(others, "p") > 0 || FAIL(why, "no OpenCL");
}

static bool other_describe(int device, device_info *info, failure *why) {
    (void)why;
    *info = (device_info){"it", .pace.rate = {others[device] == 'f' ? 0 : 1e13, 1e13}, .streams = 1,
                          .card = others[device] == '0'};
    return true;
}

static bool other_prepare(backend *gpu, const kernel_order *order, failure *why) {
    (void)gpu, (void)order, (void)why;
    return true;
}

static backend *other_open(int device, int host_threads, failure *why) {
    const bool wide = others[device] == 'w';
    const double rate = wide ? cpu_pace(0, 1).rate[0] / 2 : others[device] == 's' ? 1e6 : 1e13;
    backend *gpu = allocated(malloc(sizeof *gpu), why);
    assert_non_null(gpu);
    *gpu = (backend){.name = {(char)('a' + device)},
                     .pace.rate = {rate, rate},
                     .round = wide ? 50000 : 0,
                     .host_threads = host_threads,
                     .unlike = {others[device] == 'u' ? "it fuses" : NULL},
                     .prepare = other_prepare,
                     .close = release};
    open_count++;
    return gpu;
}

static double other_compile_seconds(const kernel_order *order) {
    return order->prebuilt ? 0 : 1e6;
}

const backend_driver opencl_driver = {"opencl",       other_present, other_count,
                                      other_describe, other_open,    other_compile_seconds,
                                      true,           NULL};

static void note(void *user, duffing_level level, const char *line) {
    (void)user, (void)level;
    phrase_add(&notes, "%s;", line);
}

/* `outcome` is the devices' name, or the error. */
static void check_among(const struct ranks *ranks, const char *present, const char *config,
                        const char *outcome, const char *noted) {
    const plan *p = planned(config);
    gpus = present, notes = (phrase){0}, started = false, prepared = 0;
    compiled_ahead = 0;
    compiled_while_opening = opened_in_all = 0;
    const workload work = workload_of(p);
    device_set c;
    failure why;
    const bool ok = devices_open(p, &work, ranks, &(listener){.message = note}, &c, &why);
    assert_string_equal(ok ? c.name.text : why.message, outcome);
    assert_string_equal(notes.text, noted);
    if (ok)
        devices_close(&c);
    assert_int_equal(open_count, 0);
}

#define check(...) check_among(NULL, __VA_ARGS__)

TEST(auto_is_silent_where_no_gpu_would_have_been_used) {
    check("", LONG, CPU, "");
    check("s", LONG, CPU, "");
    check("o", "omega = 1\nperiods = 1\nthreads = 1", CPU, "");
    assert_false(started);
}

TEST(a_slower_gpu_is_taken_only_where_the_cpu_works_beside_it) {
    others = "w";
    check("", LONG, CPU, "");
    check("", "omega = 1:2:300000\nperiods = 1000\nthreads = 1", "a + " CPU, "");
    others = "";
}

TEST(auto_counts_the_time_to_compile) {
    check("l", TYPED, CPU, "");
    assert_false(started);
    check("l", LONG, "0", "");
}

TEST(auto_says_why_a_gpu_that_is_there_cannot_be_used) {
    check(NULL, LONG, CPU, "using the CPU: old driver;");
    check("o", LONG, CPU, "using the CPU: GPU 0: busy;");
    check("cc", TYPED, CPU, "using the CPU: GPU 0: no NVRTC;");
    check("c", LONG, "0", "");
}

TEST(asking_for_a_gpu_fails_with_the_cause) {
    check("", LONG "backend = gpu", "--backend gpu: no driver. Also, no OpenCL", "");
    check("c", TYPED "backend = gpu", "--backend gpu: GPU 0: no NVRTC", "");
    check("go", LONG "gpus = 0,1", "--gpus 0,1: GPU 1: busy", "");
    check("go", LONG "gpus = 0", "0", "");
}

TEST(an_unusable_gpu_leaves_the_others_at_work) {
    check("dgg", LONG, "1 + 2", "skipping GPU 0: lost;");
    check("gog", LONG "backend = gpu", "0 + 2", "skipping GPU 1: busy;");
    check("cg", TYPED, "1", "skipping GPU 0: no NVRTC;");
    check("sg", LONG, "1", "");
    check("ogg", "omega = 1\nbackend = gpu", "1", "skipping GPU 0: busy;");
}

TEST(auto_compiles_every_set_of_kernels_that_the_sweep_may_need) {
    check("g", TYPED "lyapunov = twin\nnoise = 0,0.1", "0", "");
    assert_int_equal(prepared, 1 << WITH_TWIN | 1 << (WITH_TWIN | WITH_NOISE));
}

TEST(kernels_are_compiled_while_the_gpu_starts) {
    check("w", TYPED "lyapunov = twin", "0", "");
    assert_int_equal(compiled_while_opening, 1 << WITH_TWIN);
}

TEST(a_sweep_that_settles_takes_more_streams_where_there_are_threads_for_them) {
    const struct {
        const char *config;
        int streams;
    } cases[] = {{MILLION "threads = 16", 8},
                 {MILLION "threads = 5", 5},
                 {MILLION "threads = 1", 3},
                 {MILLION "threads = 16\nsettle = off", 3},
                 {MILLION "threads = 16\ntransient = 0\nperiods = 9", 3},
                 {"omega = 1:2:100\ndelta = 0.1\nbackend = gpu\nthreads = 16", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check("g", cases[i].config, "0", "");
        assert_int_equal(opened_in_all, cases[i].streams);
    }
}

static void check_with(const char *opencl, const char *cuda, const char *config,
                       const char *outcome, const char *noted) {
    others = opencl;
    check(cuda, config, outcome, noted);
    others = "";
}

TEST(opencl_serves_where_cuda_does_not_and_no_card_counts_twice) {
    check_with("0g", "g", LONG, "0", "");
    check_with("ggp", "", LONG "backend = gpu", "a + b", "");
    check_with("0g", "s", LONG, "b", "");
    check_with("0", "o", LONG "backend = gpu", "a", "using opencl: GPU 0: busy;");
    check_with("0", "o", LONG "gpus = 0", "--gpus 0: GPU 0: busy", "");
    check_with("0", "g", LONG "backend = opencl", "a", "");
}

TEST(a_processor_behind_opencl_is_taken_only_by_name) {
    check_with("p", "", LONG, CPU, "");
    check_with("p", "", LONG "backend = gpu", "--backend gpu: no driver. Also, opencl has no GPU",
               "");
    check_with("pp", "", LONG "backend = opencl", "a", "");
    check_with("gp", "", LONG "backend = opencl", "a", "");
    check_with("gp", "", LONG "backend = opencl\ngpus = 1", "b", "");
}

TEST(auto_weighs_what_opencl_offers) {
    check_with("sg", "", LONG, "b", "");
    check_with("f", "", LONG, CPU,
               "using the CPU: GPU 0: it has no doubles; it can run --precision single;");
    check_with("f", "", LONG "precision = single", "a", "");
    check_with("ug", "", LONG, "b",
               "skipping GPU 0: it cannot promise the same bits, as it fuses; --backend opencl "
               "takes it regardless;");
    check_with("u", "", LONG "backend = gpu", "a",
               "a cannot promise the same bits as other devices, as it fuses;");
    check_with("g", "", TYPED, CPU, "");
}

TEST(a_rank_takes_its_part_of_the_gpus_that_it_sees) {
    const struct ranks bound = {.processes = 2, .own = {1, 0, 1}};
    const struct ranks second = {.processes = 2, .own = {1, 1, 2}};
    check_among(&bound, "gg", LONG, "0 + 1", "");
    check_among(&second, "gggg", LONG, "1 + 3", "");
    check_among(&second, "g", LONG, "0", "");
    check_among(&second, "gogg", LONG, "3", "skipping GPU 1: busy;");
    check_among(&second, "go", LONG "backend = gpu", "0", "skipping GPU 1: busy;");
}

int main(void) {
    setenv("DUFFING_ISA", "scalar", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_is_silent_where_no_gpu_would_have_been_used),
        cmocka_unit_test(a_slower_gpu_is_taken_only_where_the_cpu_works_beside_it),
        cmocka_unit_test(auto_counts_the_time_to_compile),
        cmocka_unit_test(auto_says_why_a_gpu_that_is_there_cannot_be_used),
        cmocka_unit_test(asking_for_a_gpu_fails_with_the_cause),
        cmocka_unit_test(an_unusable_gpu_leaves_the_others_at_work),
        cmocka_unit_test(auto_compiles_every_set_of_kernels_that_the_sweep_may_need),
        cmocka_unit_test(kernels_are_compiled_while_the_gpu_starts),
        cmocka_unit_test(a_sweep_that_settles_takes_more_streams_where_there_are_threads_for_them),
        cmocka_unit_test(opencl_serves_where_cuda_does_not_and_no_card_counts_twice),
        cmocka_unit_test(a_processor_behind_opencl_is_taken_only_by_name),
        cmocka_unit_test(auto_weighs_what_opencl_offers),
        cmocka_unit_test(a_rank_takes_its_part_of_the_gpus_that_it_sees),
    };
    return cmocka_run_group_tests_name("choice", tests, NULL, NULL);
}
