#include "backend/cpu/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "backend/cache.h"
#include "base/file.h"

/* Takes over the descriptor. The loader would answer a name that it knows with the library that
 * first had it, so the file moves on to a number that has not been used. */
static void *open_descriptor(int file, failure *why) {
    while (file >= 0) {
        char name[32];
        snprintf(name, sizeof name, "/proc/self/fd/%d", file);
        void *namesake = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (!namesake) {
            void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
            if (!library)
                (void)FAIL(why, "%s", dlerror());
            close(file);
            return library;
        }
        dlclose(namesake);
        const int next = fcntl(file, F_DUPFD_CLOEXEC, file + 1);
        close(file);
        file = next;
    }
    (void)FAIL(why, "%s", strerror(errno));
    return NULL;
}

/* A copy in memory may be executed where the file may not. */
static void *open_copy(const char *product, failure *why) {
    size_t size = 0;
    char *bytes = cache_read_file(product, &size);
    const int file = bytes ? memfd_create("duffing", MFD_CLOEXEC) : -1;
    const int cause = file < 0 ? errno : file_write(file, 0, size, bytes);
    free(bytes);
    if (cause == 0)
        return open_descriptor(file, why);
    if (file >= 0)
        close(file);
    (void)FAIL(why, "%s", strerror(cause));
    return NULL;
}

void *library_open(const char *product, failure *why) {
    void *library = dlopen(product, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    (void)FAIL(why, "cannot load the compiled equation: %s", dlerror());
    failure cause;
    struct statvfs mount;
    library = open_copy(product, &cause);
    if (!library && statvfs(product, &mount) == 0 && mount.f_flag & ST_NOEXEC)
        (void)FAIL(
            why,
            "cannot load the compiled equation: %.600s is on a noexec mount, and a copy in "
            "memory fails too (%.600s); set XDG_CACHE_HOME to a folder where programs may run",
            product, cause.message);
    return library;
}
