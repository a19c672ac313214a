#include "backend/opencl/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cache.h"

typedef struct {
    FILE *out;
    const char *source;
    bool written[MAX_KERNEL_HEADERS];
} flattening;

/* Of a line #include "PATH", or of #include NAME with that name defined in the source or a header.
 * Only one target is ever written out, so only its definitions count. */
static const char *included_path(const flattening *f, const char *line) {
    const char *operand = line + strlen("#include ");
    if (*operand == '"')
        return operand + 1;
    phrase definition = {0};
    phrase_add(&definition, "#define %.*s \"", (int)strcspn(operand, "\n"), operand);
    const char *found = strstr(f->source, definition.text);
    for (size_t i = 0; !found && i < kernel_header_count; i++)
        found = f->written[i] ? strstr(kernel_headers[i].text, definition.text) : NULL;
    return found ? found + strlen(definition.text) : "";
}

/* kernel_header_count for a line that includes none of ours. */
static size_t included_header(const flattening *f, const char *line) {
    if (strncmp(line, "#include ", strlen("#include ")) != 0)
        return kernel_header_count;
    const char *path = included_path(f, line);
    const size_t length = strcspn(path, "\"");
    size_t i = 0;
    while (i < kernel_header_count &&
           (strncmp(kernel_headers[i].path, path, length) != 0 || kernel_headers[i].path[length]))
        i++;
    return i;
}

static void write_out(flattening *f, const char *text) {
    for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
        const size_t i = included_header(f, line);
        end = strchrnul(line, '\n');
        if (i == kernel_header_count)
            fprintf(f->out, "%.*s\n", (int)(end - line), line);
        else if (!f->written[i])
            f->written[i] = true, write_out(f, kernel_headers[i].text);
    }
}

char *program_flatten(const char *source) {
    char *text = NULL;
    size_t size = 0;
    flattening f = {open_memstream(&text, &size), source, {false}};
    if (!f.out)
        return NULL;
    write_out(&f, source);
    if (fclose(f.out) == 0)
        return text;
    free(text);
    return NULL;
}

typedef struct {
    const opencl_device *device;
    char *flags;
    handle built; /* from the source just now, and so need not be from its binary again */
} compilation;

static bool build_program(const compilation *c, handle program, failure *why) {
    const opencl_device *d = c->device;
    const int result = cl.BuildProgram(program, 1, &d->id, c->flags, NULL, NULL);
    size_t size = 0;
    if (result == 0)
        return true;
    cl.GetProgramBuildInfo(program, d->id, OCL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(program, d->id, OCL_PROGRAM_BUILD_LOG, size, log, NULL);
    (void)FAIL(why, "OpenCL's compiler (%s) failed with error %d: %.1500s", d->driver, result,
               log ? text_trim(log) : "");
    free(log);
    return false;
}

/* A driver that gives no binary leaves an empty product, which later fails to load. */
static bool save_binary(handle program, const char *product, failure *why) {
    size_t size = 0;
    cl.GetProgramInfo(program, OCL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    char *bytes = allocated(malloc(size + 1), why);
    const bool given =
        bytes && size > 0 &&
        cl.GetProgramInfo(program, OCL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes, NULL) == 0;
    const bool ok = bytes && cache_write_file(product, bytes, given ? size : 0, why);
    free(bytes);
    return ok;
}

static void unload(void *program) {
    if (program)
        cl.ReleaseProgram(program);
}

static bool build(void *user, const char *source, const char *product, failure *why) {
    compilation *c = user;
    char *text = allocated(program_flatten(source), why);
    int result = 0;
    unload(c->built);
    c->built = text ? cl.CreateProgramWithSource(c->device->context, 1, (const char **)&text, NULL,
                                                 &result)
                    : NULL;
    free(text);
    return opencl_ok(result, "take the source", why) && c->built &&
           build_program(c, c->built, why) && save_binary(c->built, product, why);
}

static void *load(void *user, const char *product, failure *why) {
    compilation *c = user;
    handle program = c->built;
    size_t size = 0;
    int result = 0;
    c->built = NULL;
    if (program)
        return program;
    char *bytes = cache_read_file(product, &size);
    if (!bytes)
        return allocated(NULL, why);
    size -= CACHE_SEAL_BYTES;
    program = cl.CreateProgramWithBinary(c->device->context, 1, &c->device->id, &size,
                                         (const unsigned char **)&bytes, NULL, &result);
    const bool ok = opencl_ok(result, "load the kernels", why) && build_program(c, program, why);
    free(bytes);
    unload(ok ? NULL : program);
    return ok ? program : NULL;
}

handle program_load(const opencl_device *d, const char *source, const char *flags, failure *why) {
    const char *own = getenv("DUFFING_OPENCL_FLAGS");
    compilation c = {
        d,
        text_format("-cl-std=CL1.2 -w -DGROUP_SIZE=%d%s%s%s %s %s", d->width,
                    d->local_memory ? " -DLOCAL_MEMORY" : "",
                    d->rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                    opencl_has_doubles(d) ? "" : " -DNO_DOUBLES -cl-single-precision-constant",
                    flags, own ? own : ""),
        NULL};
    char *compiler = c.flags ? text_format("%s %s %s", d->info.name, d->driver, c.flags) : NULL;
    const cache_request request = {source, compiler, ".cl", build, load, unload, &c, d->number};
    handle program = allocated(compiler, why) ? cache_load(&request, why) : NULL;
    unload(c.built);
    free(compiler);
    free(c.flags);
    return program;
}

bool program_enqueue(handle queue, const program_launch *l, handle *event, failure *why) {
    int result = 0;
    for (unsigned i = 0; result == 0 && i < l->count; i++)
        result = cl.SetKernelArg(l->kernel, i, l->arguments[i].size, l->arguments[i].value);
    const size_t grid[] = {l->groups * l->width, l->rows}, group[] = {l->width, 1};
    return opencl_ok(result, "pass an argument", why) &&
           opencl_ok(
               cl.EnqueueNDRangeKernel(queue, l->kernel, 2, NULL, grid, group, 0, NULL, event),
               "launch a kernel", why);
}

bool program_seconds(handle first, handle last, double *seconds, failure *why) {
    uint64_t began = 0, ended = 0; /* in ns */
    if (!opencl_ok(cl.WaitForEvents(1, &last), "run a kernel", why))
        return false;
    const bool ok = opencl_ok(cl.GetEventProfilingInfo(first, OCL_PROFILING_COMMAND_START,
                                                       sizeof began, &began, NULL),
                              "time a kernel", why) &&
                    opencl_ok(cl.GetEventProfilingInfo(last, OCL_PROFILING_COMMAND_END,
                                                       sizeof ended, &ended, NULL),
                              "time a kernel", why);
    *seconds = ended > began ? 1e-9 * (double)(ended - began) : 1e-9;
    return ok;
}

bool program_time(handle queue, const program_launch *l, double *seconds, failure *why) {
    handle event = NULL;
    if (!program_enqueue(queue, l, &event, why))
        return false;
    const bool ok = program_seconds(event, event, seconds, why);
    cl.ReleaseEvent(event);
    return ok;
}
