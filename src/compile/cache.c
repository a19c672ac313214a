#include "compile/cache.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* Two 64-bit hashes with different multipliers, against accidents; the folder keeps others out. */
typedef struct {
    uint64_t word[2];
} digest;

static digest digest_add(digest d, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        d.word[0] = (d.word[0] ^ (unsigned char)bytes[i]) * 0x100000001b3;
        d.word[1] = (d.word[1] + (unsigned char)bytes[i] + 1) * 0x9e3779b97f4a7c15;
        d.word[1] ^= d.word[1] >> 29;
    }
    return d;
}

static bool write_file(const char *path, const char *mode, const void *bytes, size_t size,
                       failure *why) {
    FILE *file = fopen(path, mode);
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) ||
           FAIL(why, "cannot write %s: %s", path, strerror(errno));
}

bool cache_write_file(const char *path, const void *bytes, size_t size, failure *why) {
    return write_file(path, "we", bytes, size, why);
}

char *cache_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "re");
    struct stat about;
    char *bytes =
        file && fstat(fileno(file), &about) == 0 ? malloc((size_t)about.st_size + 1) : NULL;
    if (bytes) {
        *size = fread(bytes, 1, (size_t)about.st_size, file);
        bytes[*size] = '\0';
    }
    if (file)
        fclose(file);
    return bytes;
}

/* A product ends with a digest of its key and its contents, which loaders pass over. A damaged
 * library could otherwise crash the process that maps it. */
static bool seal(const char *path, digest key, failure *why) {
    size_t size = 0;
    char *bytes = cache_read_file(path, &size);
    if (!bytes)
        return FAIL(why, "cannot read %s: %s", path, strerror(errno));
    const digest whole = digest_add(key, bytes, size);
    free(bytes);
    return write_file(path, "ae", &whole, sizeof whole, why);
}

static bool is_sealed(const char *path, digest key) {
    size_t size = 0;
    char *bytes = cache_read_file(path, &size);
    bool sealed = bytes && size > sizeof key;
    if (sealed) {
        const digest whole = digest_add(key, bytes, size - sizeof key);
        sealed = memcmp(&whole, bytes + size - sizeof key, sizeof key) == 0;
    }
    free(bytes);
    return sealed;
}

static char *private_folder(void) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *parent = NULL;
    if (base && *base == '/')
        parent = strdup(base);
    else if (home && *home == '/')
        parent = text_format("%s/.cache", home);
    char *folder = parent ? text_format("%s/duffing", parent) : NULL;
    failure ignored;
    struct stat about;
    if (folder && access(folder, F_OK) != 0 && path_prepare_folder(parent, &ignored))
        mkdir(folder, S_IRWXU);
    free(parent);
    if (folder && stat(folder, &about) == 0 && S_ISDIR(about.st_mode) &&
        about.st_uid == geteuid() && !(about.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    free(folder);
    return NULL;
}

/* Builds in a new folder within `parent`, and moves the product to `keep` unless that is NULL. */
static bool build_in(const cache_request *r, const char *parent, const char *name, const char *keep,
                     digest key, failure *why) {
    char *folder = text_format("%s/duffing-XXXXXX", parent);
    if (!folder || !mkdtemp(folder)) {
        free(folder);
        return FAIL(why, "cannot compile the equation in %s: %s", parent, strerror(errno));
    }
    char *product = text_format("%s/%s", folder, name);
    const bool ok = (product || NO_MEMORY(why)) && r->build(r->user, r->source, product, why) &&
                    seal(product, key, why) && r->load(r->user, product, why);
    if (product && !(ok && keep && rename(product, keep) == 0))
        unlink(product);
    rmdir(folder);
    free(product);
    free(folder);
    return ok;
}

bool cache_load(const cache_request *r, failure *why) {
    /* Threads that want the same kernels wait for the first to build them. */
    static pthread_mutex_t building = PTHREAD_MUTEX_INITIALIZER;
    const digest key =
        digest_add(digest_add((digest){{1, 2}}, r->compiler, strlen(r->compiler) + 1), r->source,
                   strlen(r->source));
    char name[64];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 "%s", key.word[0], key.word[1],
             r->suffix);
    pthread_mutex_lock(&building);
    char *folder = private_folder(), *path = folder ? text_format("%s/%s", folder, name) : NULL;
    bool ok = path && ((is_sealed(path, key) && r->load(r->user, path, why)) ||
                       build_in(r, folder, name, path, key, why));
    /* The cache may be full, or mounted without the right to execute. */
    if (!ok && !(path && why->code == DUFFING_INTERRUPTED))
        ok = build_in(r, path_temporary(), name, NULL, key, why);
    pthread_mutex_unlock(&building);
    free(path);
    free(folder);
    return ok;
}
