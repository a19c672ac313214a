#include "backend/cache.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/source.h"
#include "base/checksum.h"
#include "base/forks.h"
#include "base/path.h"
#include "base/text.h"

/* Against accidents; the folder keeps others out. */
typedef uint64_t digest;

static digest digest_add(digest d, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        d = checksum_add(d, (unsigned char)bytes[i]);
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

static char *private_folder(bool create) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *parent = NULL;
    if (base && *base == '/')
        parent = strdup(base);
    else if (home && *home == '/')
        parent = text_format("%s/.cache", home);
    char *folder = parent ? text_format("%s/duffing", parent) : NULL;
    failure ignored;
    struct stat about;
    if (create && folder && access(folder, F_OK) != 0 && path_prepare_folder(parent, &ignored))
        mkdir(folder, S_IRWXU);
    free(parent);
    if (folder && stat(folder, &about) == 0 && S_ISDIR(about.st_mode) &&
        about.st_uid == geteuid() && !(about.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

/* Builds in a new folder within `parent`, and moves the product to `keep` unless that is NULL. */
static void *build_in(const cache_request *r, const char *parent, const char *name,
                      const char *keep, digest key, failure *why) {
    char *folder = text_format("%s/duffing-XXXXXX", parent);
    if (!folder || !mkdtemp(folder)) {
        free(folder);
        (void)FAIL(why, "cannot compile the equation in %s: %s", parent, strerror(errno));
        return NULL;
    }
    char *product = text_format("%s/%s", folder, name);
    const bool ok = (product || NO_MEMORY(why)) && r->build(r->user, r->source, product, why) &&
                    seal(product, key, why);
    void *module = ok ? r->load(r->user, product, why) : NULL;
    if (module && keep)
        (void)!rename(product, keep);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(product);
    free(folder);
    return module;
}

static digest headers_key = 1;

static void digest_headers(void) {
    for (size_t i = 0; i < kernel_header_count; i++)
        headers_key = checksum_text(headers_key, kernel_headers[i].text);
}

static digest source_key(const char *source) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, digest_headers);
    return checksum_text(headers_key, source);
}

bool cache_holds(const char *source) {
    const digest key = source_key(source);
    if (resident_has_source(key))
        return true;
    char stem[32], *path = private_folder(false);
    snprintf(stem, sizeof stem, "%016" PRIx64, key);
    DIR *folder = path ? opendir(path) : NULL;
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = strncmp(entry->d_name, stem, strlen(stem)) == 0;
    if (folder)
        closedir(folder);
    free(path);
    return found;
}

static void *load_or_build(const cache_request *r, module_key key, failure *why) {
    char name[64];
    snprintf(name, sizeof name, "%016" PRIx64 "-%016" PRIx64 "%s", key.source, key.product,
             r->suffix);
    char *folder = private_folder(true), *path = folder ? text_format("%s/%s", folder, name) : NULL;
    void *module = path && is_sealed(path, key.product) ? r->load(r->user, path, why) : NULL;
    if (!module && path)
        module = build_in(r, folder, name, path, key.product, why);
    /* The cache may be full, or its products may not load from there. */
    if (!module && !(path && why->code == DUFFING_INTERRUPTED))
        module = build_in(r, path_temporary(), name, NULL, key.product, why);
    free(path);
    free(folder);
    if (!module || resident_add(key, module, r->unload))
        return module;
    r->unload(module);
    return allocated(NULL, why);
}

/* Threads that want the same kernels wait for the first to build them. */
static pthread_mutex_t building = PTHREAD_MUTEX_INITIALIZER;
RENEWED_BY_FORKS(building)

void *cache_load(const cache_request *r, failure *why) {
    const digest source = source_key(r->source);
    const module_key key = {source, checksum_text(source, r->compiler), r->device};
    void *module = resident_find(key);
    if (module)
        return module;
    pthread_mutex_lock(&building);
    if (!(module = resident_find(key)))
        module = load_or_build(r, key, why);
    pthread_mutex_unlock(&building);
    return module;
}
