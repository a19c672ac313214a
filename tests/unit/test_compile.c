/* Compiling for the CPU where no folder allows execution, and where the caller owns SIGCHLD. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/cache.h"
#include "backend/cpu/module.h"
#include "planned.h"
#include "scratch.h"

static bool noexec, no_memfd;

/* These three stand in for the C library's, since mounting takes privileges. */
void *dlopen(const char *file, int mode) {
    void *(*real)(const char *, int) = (void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen");
    return real(noexec && text_ends_with(file, ".so") ? "/dev/null" : file, mode);
}

int statvfs(const char *file, struct statvfs *buf) {
    (void)file;
    buf->f_flag = noexec ? ST_NOEXEC : 0;
    return 0;
}

int memfd_create(const char *name, unsigned flags) {
    errno = EPERM;
    return no_memfd ? -1 : (int)syscall(SYS_memfd_create, name, flags);
}

typedef struct {
    void *library;
    const cpu_kernels *kernels;
} module;

static bool load(module *m, int features, failure *why) {
    kernel_order order = spec_kernels(&planned("equation = x' = -x\ntime = 1")->spec, false, false);
    order.features = features;
    return (m->kernels = cpu_module_load(&m->library, &order, 0, why)) != NULL;
}

static void use_compiler(const char *folder, const char *script) {
    failure why;
    char *path = text_format("%s/cc", folder);
    assert_true(cache_write_file(path, script, strlen(script), &why));
    assert_int_equal(chmod(path, S_IRWXU), 0);
    setenv("DUFFING_CC", path, 1);
    setenv("XDG_CACHE_HOME", folder, 1);
    free(path);
}

TEST(under_noexec_each_equation_loads_from_memory_or_the_cause_is_named) {
    module one, other;
    failure why;
    noexec = true;
    use_compiler(*state, "#!/bin/sh\nexec cc \"$@\" -O0\n");
    assert_true(load(&one, 0, &why));
    assert_true(load(&other, WITH_TWIN, &why));
    assert_ptr_not_equal(one.kernels, other.kernels);
    resident_release(one.library);
    resident_release(other.library);
    no_memfd = true;
    assert_false(load(&one, WITH_JACOBIAN, &why));
    assert_contains(why.message, "noexec mount");
    assert_contains(why.message, "set XDG_CACHE_HOME");
    no_memfd = false;
    use_compiler(*state, "#!/bin/sh\nexit 1\n");
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    assert_true(load(&one, 0, &why)); /* it has stayed in the process */
    resident_release(one.library);
    noexec = false;
}

static void reap(int signal_number) {
    (void)signal_number;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

static void compile_under(struct sigaction action, const char *folder) {
    module m;
    failure why;
    sigaction(SIGCHLD, &action, NULL);
    use_compiler(folder, "#!/bin/sh\necho out of registers >&2\nexit 1\n");
    assert_false(load(&m, 0, &why));
    assert_true(text_ends_with(why.message, "failed on the equation's code: out of registers"));
    use_compiler(folder, "#!/bin/sh\nkill -TERM $$\n");
    assert_false(load(&m, 0, &why));
    assert_int_equal(why.code, DUFFING_INTERRUPTED);
    use_compiler(folder, "#!/bin/sh\nkill -INT $$\n");
    assert_false(load(&m, 0, &why));
    assert_int_equal(why.code, DUFFING_INTERRUPTED);
    use_compiler(folder, "#!/bin/sh\nexec cc \"$@\" -O0\n");
    assert_true(load(&m, 0, &why));
    resident_release(m.library);
}

TEST(a_caller_may_ignore_sigchld) {
    compile_under((struct sigaction){.sa_handler = SIG_IGN}, *state);
}

TEST(a_caller_may_reap_children_itself) {
    compile_under((struct sigaction){.sa_handler = reap}, *state);
}

int main(void) {
    signal(SIGINT, SIG_DFL); /* a job in the background starts with it ignored */
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(under_noexec_each_equation_loads_from_memory_or_the_cause_is_named),
        IN_SCRATCH(a_caller_may_ignore_sigchld),
        IN_SCRATCH(a_caller_may_reap_children_itself),
    };
    return cmocka_run_group_tests_name("compile", tests, NULL, NULL);
}
