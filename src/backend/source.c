#include "backend/source.h"

#include <string.h>

#include "base/text.h"
#include "built.h"
#include "kernels/job.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char(name)[] __attribute__((visibility("hidden")));
#define LISTED(name, path) {path, name},

EACH_KERNEL_HEADER(EMBED)

const kernel_header kernel_headers[] = {EACH_KERNEL_HEADER(LISTED)};
const size_t kernel_header_count = COUNT_OF(kernel_headers);

_Static_assert(COUNT_OF(kernel_headers) <= MAX_KERNEL_HEADERS, "compilers get them in an array");

const char *source_stand_in(const kernel_order *order) {
    return order->prebuilt && !order->adaptive && !order->shots ? order->prebuilt : "";
}

char *source_text(const kernel_order *order, const char *target, const char *driver,
                  const char *prologue) {
    phrase named = {0};
    if (*source_stand_in(order))
        phrase_add(&named, "#define STAND_IN \"kernels/model/%s.h\"\n", order->prebuilt);
    if (order->driver)
        phrase_add(&named, "#define DRIVER \"kernels/driver/%s.h\"\n", order->driver);
    return text_format(
        "%s%s%s%s%s%s"
        "#define TARGET \"kernels/target/%s.h\"\n"
        "#define METHOD \"kernels/method/%s.h\"\n"
        "#define MODEL_FEATURE_SETS(X) X(%d)\n"
        "#include \"kernels/math/functions.h\"\n"
        "%s"
        "#include \"kernels/driver/%s%s.h\"\n",
        prologue, named.text, order->precision == PRECISION_SINGLE ? "#define SINGLE\n" : "",
        order->dimension > LARGEST_DIM_IN_ONE_THREAD ? "#define LARGE_MATRICES\n" : "",
        order->dimension > MAX_MATRIX_DIM ? "#define LARGE_VECTORS\n" : "",
        order->measures ? "#define WITH_MEASURES\n" : "", target, order->method, order->features,
        order->model,
        order->driver     ? "own_"
        : order->shots    ? "shot_"
        : order->adaptive ? "adaptive_"
                          : "",
        driver);
}

bool source_is_prebuilt_as(const kernel_order *order, const char *target, const char *name) {
    phrase own = {0};
    if (order->prebuilt)
        phrase_add(&own, "%s_%s_%s_%s", target, order->prebuilt,
                   order->shots ? "shot" : order->method,
                   order->precision == PRECISION_SINGLE ? "single" : "double");
    return strcmp(own.text, name) == 0;
}
