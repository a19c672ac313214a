#include "compile/for_cpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "compile/cache.h"

#define ENTRY_NAME "typed_kernels"

enum { MAX_ISA_FLAGS = 4, MAX_WORDS = 24 };

static const char *const common_flags[] = {"-std=gnu11",
                                           "-O2",
                                           "-fpeel-loops",
                                           "-fPIC",
                                           "-shared",
                                           "-pipe",
                                           "-w",
                                           "-fno-fast-math",
                                           "-ffp-contract=off",
                                           "-fno-math-errno"};
static const char *const isa_flags[ISA_COUNT][MAX_ISA_FLAGS + 1] = {
    [ISA_ID_AVX2] = {"-DISA_AVX2", "-mavx2", "-mfma"},
    [ISA_ID_AVX512] = {"-DISA_AVX512", "-mavx512f", "-mavx512dq", "-mfma"}};

typedef struct {
    cpu_module *module;
    const char *words[MAX_WORDS];
    size_t count;
} command;

static bool run_compiler(command c, const char *input, const char *product, const char *log,
                         failure *why) {
    const char *const files[] = {input, "-o", product, "-lm", NULL};
    memcpy(c.words + c.count, files, sizeof files);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    int outcome = 0;
    const int cause = posix_spawnp(&child, c.words[0], &actions, NULL, (char **)c.words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0)
        return FAIL(why,
                    "a typed equation needs a C compiler on the CPU, and %s cannot be run: %s; "
                    "install gcc, or name a compiler in DUFFING_CC",
                    c.words[0], strerror(cause));
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    if (outcome == 0)
        return true;
    if (WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGINT)
        return INTERRUPTED(why);
    size_t size = 0;
    char *said = cache_read_file(log, &size);
    (void)FAIL(why, "the C compiler %s failed on the equation's code: %.1200s", c.words[0],
               said ? text_trim(said) : "");
    free(said);
    return false;
}

static bool build(void *user, const char *source, const char *product, failure *why) {
    char *input = text_format("%s.c", product), *log = text_format("%s.log", product);
    const bool named = (input && log) || NO_MEMORY(why);
    const bool ok = named && cache_write_file(input, source, strlen(source), why) &&
                    run_compiler(*(const command *)user, input, product, log, why);
    if (named) {
        unlink(input);
        unlink(log);
    }
    free(input);
    free(log);
    return ok;
}

static bool load(void *user, const char *product, failure *why) {
    cpu_module *m = ((command *)user)->module;
    m->library = dlopen(product, RTLD_NOW | RTLD_LOCAL);
    m->kernels = m->library ? dlsym(m->library, ENTRY_NAME) : NULL;
    if (m->kernels)
        return true;
    (void)FAIL(why, "cannot load the compiled equation: %s", dlerror());
    cpu_module_free(m);
    return false;
}

bool cpu_module_load(cpu_module *m, const kernel_order *order, isa_id isa, failure *why) {
    const char *chosen = getenv("DUFFING_CC");
    command c = {m, {chosen && *chosen ? chosen : "cc"}, 1};
    for (size_t i = 0; i < COUNT_OF(common_flags); i++)
        c.words[c.count++] = common_flags[i];
    for (const char *const *flag = isa_flags[isa]; *flag; flag++)
        c.words[c.count++] = *flag;
    phrase line = {0}; /* backwards, so that a long path to the compiler cuts off no flag */
    for (size_t i = c.count; i-- > 0;)
        phrase_add(&line, "%s ", c.words[i]);
    char *source = source_text(order, "#define ENTRY " ENTRY_NAME "\n", "launch_cpu.h");
    const cache_request request = {source, line.text, ".so", build, load, &c};
    const bool ok = (source || NO_MEMORY(why)) && cache_load(&request, why);
    free(source);
    return ok;
}

void cpu_module_free(cpu_module *m) {
    if (m->library)
        dlclose(m->library);
    *m = (cpu_module){0};
}
