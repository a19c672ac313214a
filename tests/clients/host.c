/* A program with a life of its own, in which the library is a guest. For test_library.py.
 *
 *     host unflushed|reading|writing|full|stack   ->   the exit status tells
 */
#include <duffing.h>
#include <hdf5.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { SMALL_STACK = 128 << 10 };

static duffing *d;

static bool runs(void) {
    return duffing_run(d) == DUFFING_OK;
}

static bool has_result(void) {
    const double *values = NULL;
    return duffing_result(d, "omega", &values, NULL, NULL) == DUFFING_OK && values[2] == 2;
}

/* Leaves its own file for HDF5 to close at the exit. */
static bool leave_unflushed(void) {
    const bool ran = runs();
    const hid_t file = H5Fcreate("own.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    return H5Gcreate2(file, "mine", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT) >= 0 && ran;
}

static bool hold_result(unsigned mode) {
    const hid_t file = runs() ? H5Fopen(duffing_output(d), mode, H5P_DEFAULT) : -1;
    return file >= 0 && has_result() && duffing_set(d, "resume", "yes") == DUFFING_OK && runs() &&
           has_result() && H5Lexists(file, "omega", H5P_DEFAULT) > 0;
}

/* HDF5 must still clean up at the exit, wherever the writing stopped. */
static bool fill_disk(void) {
    bool ok = signal(SIGXFSZ, SIG_IGN) != SIG_ERR;
    for (rlim_t bytes = 36000; ok && bytes > 0; bytes = bytes * 7 / 8)
        ok = setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0 && !runs() &&
             strstr(duffing_error(d), "too large");
    return ok;
}

static void *run_twice(void *ok) {
    *(bool *)ok = duffing_read_config(d, "forced") == DUFFING_OK &&
                  duffing_set(d, "omega", "1:2:3") == DUFFING_OK && runs() &&
                  duffing_set(d, "resume", "yes") == DUFFING_OK && runs() && has_result();
    return NULL;
}

static bool run_on_small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    bool ok = false;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    return pthread_create(&thread, &attributes, run_twice, &ok) == 0 &&
           pthread_join(thread, NULL) == 0 && ok;
}

static bool act(const char *part) {
    if (strcmp(part, "unflushed") == 0)
        return leave_unflushed();
    if (strcmp(part, "full") == 0)
        return fill_disk();
    if (strcmp(part, "stack") == 0)
        return run_on_small_stack();
    return hold_result(strcmp(part, "reading") == 0 ? H5F_ACC_RDONLY : H5F_ACC_RDWR);
}

int main(int count, char **words) {
    d = duffing_create();
    const bool ok = count == 2 && duffing_set(d, "omega", "1:2:3") == DUFFING_OK &&
                    duffing_set(d, "backend", "cpu") == DUFFING_OK && act(words[1]);
    if (!ok)
        fprintf(stderr, "%s\n", duffing_error(d));
    duffing_destroy(d);
    return !ok;
}
