#include "backend/cpu/module.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cache.h"
#include "backend/cpu/compiler.h"
#include "backend/cpu/library.h"
#include "base/path.h"
#include "base/text.h"

#define ENTRY_NAME "typed_kernels"

#define FLAGS "-std=gnu11 -fPIC -pipe -w -fno-fast-math -ffp-contract=off -fno-math-errno"
#define THOROUGH "-O2 -fpeel-loops"
#define HASTY "-Og"

/* See kernels/target/c.h. */
static const char *const parts[] = {"-DPART=LOOP_PART " THOROUGH, "-DPART=LONG_PART " THOROUGH,
                                    "-DPART=RARE_PART " HASTY};
enum { PARTS = COUNT_OF(parts) };

typedef struct {
    const char *compiler;
    phrase flags;
} compilation;

static bool compile_parts(const compilation *c, const char *folder, const char *input,
                          char *const *objects, failure *why) {
    compiler_run runs[PARTS];
    phrase flags[PARTS] = {0};
    int started = 0;
    for (; started < PARTS; started++) {
        phrase_add(&flags[started], "%s %s -c", c->flags.text, parts[started]);
        runs[started] = (compiler_run){c->compiler, flags[started].text, objects[started],
                                       .paths = {"-I", folder, input}};
        if (!compiler_start(&runs[started], why))
            break;
    }
    bool ok = started == PARTS;
    for (int k = 0; k < started; k++) {
        failure cause;
        if (!compiler_wait(&runs[k], &cause) && ok)
            ok = false, *why = cause;
    }
    return ok;
}

static bool run_compiler(const compilation *c, const char *folder, const char *input,
                         const char *product, failure *why) {
    compiler_run link = {c->compiler, "-shared", .output = product};
    char *objects[PARTS];
    bool ok = true;
    for (int k = 0; k < PARTS; k++)
        ok = (link.paths[k] = objects[k] = text_format("%s.%d.o", product, k)) && ok;
    ok = (ok || NO_MEMORY(why)) && compile_parts(c, folder, input, objects, why) &&
         compiler_start(&link, why) && compiler_wait(&link, why);
    for (int k = 0; k < PARTS; k++)
        free(objects[k]);
    return ok;
}

static bool write_header(const char *root, const kernel_header *h, failure *why) {
    char *path = text_format("%s/%s", root, h->path);
    const bool ok =
        (path || NO_MEMORY(why)) &&
        (path_make_parents(path), cache_write_file(path, h->text, strlen(h->text), why));
    free(path);
    return ok;
}

static bool build(void *user, const char *source, const char *product, failure *why) {
    char *folder = path_folder(product);
    char *input = text_format("%s.c", product);
    bool ok = (folder && input) || NO_MEMORY(why);
    for (size_t i = 0; ok && i < kernel_header_count; i++)
        ok = write_header(folder, &kernel_headers[i], why);
    ok = ok && cache_write_file(input, source, strlen(source), why) &&
         run_compiler(user, folder, input, product, why);
    free(folder);
    free(input);
    return ok;
}

static void *load(void *user, const char *product, failure *why) {
    (void)user;
    void *library = library_open(product, why);
    if (!library || dlsym(library, ENTRY_NAME))
        return library;
    (void)FAIL(why, "cannot load the compiled equation: %s", dlerror());
    dlclose(library);
    return NULL;
}

static void unload(void *library) {
    dlclose(library);
}

static char *source_of(const kernel_order *order, int isa) {
    return source_text(order, instruction_sets[isa].name, "cpu", "#define ENTRY " ENTRY_NAME "\n");
}

/* docs/performance.md has the measurements. */
double cpu_compile_seconds(const kernel_order *order) {
    failure ignored;
    int isa = 0;
    char *source = cpu_choose_isa(&isa, &ignored) ? source_of(order, isa) : NULL;
    const bool cached = source && cache_holds(source);
    free(source);
    return cached ? 0 : 1;
}

const cpu_kernels *cpu_module_load(void **library, const kernel_order *order, int isa,
                                   failure *why) {
    const char *chosen = getenv("DUFFING_CC");
    compilation c = {.compiler = chosen && *chosen ? chosen : "cc"};
    phrase_add(&c.flags, FLAGS " %s", instruction_sets[isa].flags);
    char *command = text_format("%s %s " THOROUGH " " HASTY, c.compiler, c.flags.text);
    char *source = source_of(order, isa);
    const cache_request request = {source, command, ".so", build, load, unload, &c, 0};
    *library = (command && source) || NO_MEMORY(why) ? cache_load(&request, why) : NULL;
    free(command);
    free(source);
    return *library ? dlsym(*library, ENTRY_NAME) : NULL;
}
