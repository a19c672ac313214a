#include "backend/cpu/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/cache.h"
#include "base/text.h"

/* A caller that ignores SIGCHLD, or reaps children itself, takes their exit status from us. So a
 * shell runs the compiler, outlasts a Ctrl-C, and ends the log with the status. */
#define STATUS_MARK "\1"
static const char script[] = "trap : INT TERM; (compiler=$1 flags=$2; shift 2; "
                             "exec \"$compiler\" $flags -o \"$@\" -lm); echo " STATUS_MARK "$?";
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, SIGNALLED = 128 };

bool compiler_start(compiler_run *r, failure *why) {
    const char *const words[] = {"/bin/sh",   "-c",        script,      "sh",
                                 r->compiler, r->flags,    r->output,   r->paths[0],
                                 r->paths[1], r->paths[2], r->paths[3], NULL};
    if (!(r->log = text_format("%s.log", r->output)))
        return NO_MEMORY(why);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, r->log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    sigset_t restored; /* as the compiler waits for children too */
    sigemptyset(&restored);
    sigaddset(&restored, SIGCHLD);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int cause =
        posix_spawn(&r->shell, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (cause == 0)
        return true;
    free(r->log);
    return FAIL(why, "cannot start the C compiler through %s: %s", words[0], strerror(cause));
}

static bool judge(const char *compiler, long status, const char *said, failure *why) {
    if (status == SIGNALLED + SIGINT || status == SIGNALLED + SIGTERM)
        return INTERRUPTED(why);
    if (status == CANNOT_EXECUTE || status == NOT_FOUND)
        return FAIL(
            why,
            "a typed equation needs a C compiler on the CPU, and %s cannot be run (%.600s); "
            "install gcc, or name a compiler in DUFFING_CC",
            compiler, said);
    return status == 0 ||
           FAIL(why, "the C compiler %s failed on the equation's code: %.1200s", compiler, said);
}

/* Returns once the shell has ended, whoever reaps it. */
bool compiler_wait(compiler_run *r, failure *why) {
    while (waitpid(r->shell, NULL, 0) < 0 && errno == EINTR)
        continue;
    size_t size = 0;
    char *said = cache_read_file(r->log, &size);
    char *mark = said ? memrchr(said, *STATUS_MARK, size) : NULL, *end = NULL;
    const long status = mark ? strtol(mark + 1, &end, 10) : -1;
    if (mark)
        *mark = '\0';
    const bool ok =
        judge(r->compiler, mark && *end == '\n' ? status : -1, said ? text_trim(said) : "", why);
    free(said);
    free(r->log);
    return ok;
}
