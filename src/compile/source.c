#include "compile/source.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/variants.h"
#include "base/text.h"
#include "kernels/job.h"

/* clang-format off */
#define EACH_HEADER(X)                                                                             \
    X(advance) X(clock) X(crossing) X(elementary) X(finish) X(forces) X(functions) X(growth)       \
    X(integrate) X(job) X(lanes) X(lanes_scalar) X(lanes_vector) X(launch_cpu) X(launch_gpu)       \
    X(matmul) X(nodes) X(peak) X(probe) X(propagate) X(random) X(rk4) X(split6) X(start) X(step)   \
    X(twin)
/* clang-format on */

#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\nkernel_text_" #name ":\n.incbin \"kernels/" #name ".h\"\n"      \
            ".byte 0\n.popsection");                                                               \
    extern const char kernel_text_##name[] __attribute__((visibility("hidden")));
#define LISTED(name) {#name ".h", kernel_text_##name},

EACH_HEADER(EMBED)

static const struct { const char *name, *text; } headers[] = {EACH_HEADER(LISTED)};

/* Writes the header with those that it includes, each only the first time. */
static void include(const char *name, size_t length, bool *written, FILE *out) {
    static const char directive[] = "#include \"";
    size_t i = 0;
    while (i < COUNT_OF(headers) && strncmp(headers[i].name, name, length) != 0)
        i++;
    if (i == COUNT_OF(headers) || written[i])
        return;
    written[i] = true;
    const char *text = headers[i].text;
    for (const char *next; (next = strstr(text, directive));) {
        const char *inner = next + strlen(directive);
        fwrite(text, 1, (size_t)(next - text), out);
        include(inner, strcspn(inner, "\""), written, out);
        text = inner + strcspn(inner, "\n");
    }
    fputs(text, out);
}

char *source_text(const kernel_order *order, const char *prologue, const char *launcher) {
    bool written[COUNT_OF(headers)] = {false};
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fprintf(out, "%s%s%s%s#define MODEL_FEATURE_SETS(X) X(%d)\n", prologue,
            order->method == METHOD_SPLIT6 ? "#define SPLIT6\n" : "",
            order->precision == PRECISION_SINGLE ? "#define SINGLE\n" : "",
            order->dimension > LARGEST_DIM_IN_ONE_THREAD ? "#define LARGE_MATRICES\n" : "",
            order->features);
    /* What both methods include must not first appear within the one that is left out. */
    const char *const parts[] = {"job.h", "nodes.h", "functions.h", NULL, "step.h", launcher};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            include(parts[i], strlen(parts[i]), written, out);
        else
            fputs(order->model, out);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}
