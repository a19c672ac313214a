#include "backend/opencl/assay.h"

#include <float.h>

#include "backend/opencl/program.h"
#include "backend/resident.h"

#define LONG_ENOUGH 1e-3 /* seconds */

enum { SAMPLES = 64, OPERATIONS = 5, CHAINS = 8, WARPS_A_SCHEDULER = 8 };

/* The first samples are replaced by what each operation makes of them. */
#define SOURCE                                                                                     \
    OPENCL_TARGET                                                                                  \
    "#include \"kernels/target/target.h\"\n"                                                       \
    "__kernel void assay(stored *samples, int rounds) {\n"                                         \
    "    real chain[CHAINS], sum = splat(0);\n"                                                    \
    "    EACH (k, CHAINS) chain[k] = (real)(get_local_id(0) + k);\n"                               \
    "    for (int i = 0; i < rounds; i++)\n"                                                       \
    "        EACH (k, CHAINS * CHAINS)\n"                                                          \
    "            chain[k % CHAINS] = FMA(chain[k % CHAINS], splat(0.999), splat(0.5));\n"          \
    "    EACH (k, CHAINS) sum += chain[k];\n"                                                      \
    "    if (get_global_id(0) >= SAMPLES || (rounds > 0 && sum > splat(0))) return;\n"             \
    "    stored *own = samples + get_global_id(0) * OPERATIONS;\n"                                 \
    "    const real a = own[0], b = own[1], c = own[2], least = own[3];\n"                         \
    "    own[0] = a * b + c, own[1] = FMA(a, b, c), own[2] = a / b, own[3] = SQRT(a);\n"           \
    "    own[4] = least / a;\n"                                                                    \
    "}\n"

typedef union {
    double doubles[SAMPLES][OPERATIONS];
    float floats[SAMPLES][OPERATIONS];
} sample_list;

static void make_samples(sample_list *given, sample_list *due, int precision) {
    for (int i = 0; i < SAMPLES; i++) {
        const double a = 2 + i / 7.0, b = 1 + 1 / (i + 3.0), c = -0.999 * a * b;
        const float x = (float)a, y = (float)b, z = (float)c;
        const double in[] = {a, b, c, DBL_MIN, 0},
                     out[] = {a * b + c, fma(a, b, c), a / b, sqrt(a), DBL_MIN / a};
        const float in_floats[] = {x, y, z, FLT_MIN, 0};
        const float out_floats[] = {x * y + z, fmaf(x, y, z), x / y, sqrtf(x), FLT_MIN / x};
        for (int k = 0; k < OPERATIONS; k++)
            if (precision == PRECISION_SINGLE)
                given->floats[i][k] = in_floats[k], due->floats[i][k] = out_floats[k];
            else
                given->doubles[i][k] = in[k], due->doubles[i][k] = out[k];
    }
}

static const char *find_difference(const sample_list *found, const sample_list *due,
                                   int precision) {
    static const char *const causes[OPERATIONS] = {
        "its compiler fuses products and sums that are to stay apart", "it rounds an FMA twice",
        "it rounds a division its own way", "it rounds a root its own way",
        "it has no subnormal numbers"};
    for (int k = 0; k < OPERATIONS; k++)
        for (int i = 0; i < SAMPLES; i++)
            if (precision == PRECISION_SINGLE ? found->floats[i][k] != due->floats[i][k]
                                              : found->doubles[i][k] != due->doubles[i][k])
                return causes[k];
    return NULL;
}

static bool measure(opencl_device *d, int precision, handle queue, handle kernel, handle buffer,
                    failure *why) {
    sample_list samples = {0}, due = {0};
    int rounds = 0;
    double seconds = 0;
    const program_argument arguments[] = {ARGUMENT(buffer), ARGUMENT(rounds)};
    const size_t groups =
        (size_t)fmax(d->schedulers * WARPS_A_SCHEDULER, ceil((double)SAMPLES / d->width));
    const program_launch l = {kernel, arguments, COUNT_OF(arguments), groups, 1, (size_t)d->width};
    make_samples(&samples, &due, precision);
    bool ok = opencl_ok(cl.EnqueueWriteBuffer(queue, buffer, true, 0, sizeof samples, &samples, 0,
                                              NULL, NULL),
                        "copy", why) &&
              program_time(queue, &l, &seconds, why) &&
              opencl_ok(cl.EnqueueReadBuffer(queue, buffer, true, 0, sizeof samples, &samples, 0,
                                             NULL, NULL),
                        "copy", why);
    if (ok && !d->unlike[precision])
        d->unlike[precision] = find_difference(&samples, &due, precision);
    for (rounds = 4, seconds = 0; ok && seconds < LONG_ENOUGH && rounds < 1 << 24;)
        rounds *= 4, ok = program_time(queue, &l, &seconds, why);
    if (ok)
        d->rate[precision] = (double)rounds * CHAINS * CHAINS * (double)groups * d->width / seconds;
    return ok;
}

bool assay_device(opencl_device *d, int precision, failure *why) {
    phrase flags = {0};
    phrase_add(&flags, "-DSAMPLES=%d -DOPERATIONS=%d -DCHAINS=%d%s", SAMPLES, OPERATIONS, CHAINS,
               precision == PRECISION_SINGLE ? " -DSINGLE" : "");
    handle program = program_load(d, SOURCE, flags.text, why);
    if (!program)
        return false;
    int result = 0;
    handle kernel = cl.CreateKernel(program, "assay", &result);
    handle queue =
        kernel ? cl.CreateCommandQueue(d->context, d->id, OCL_QUEUE_PROFILING_ENABLE, &result)
               : NULL;
    handle buffer =
        queue ? cl.CreateBuffer(d->context, OCL_MEM_READ_WRITE, sizeof(sample_list), NULL, &result)
              : NULL;
    const bool ok = opencl_ok(result, "start the device", why) &&
                    measure(d, precision, queue, kernel, buffer, why);
    if (buffer)
        cl.ReleaseMemObject(buffer);
    if (queue)
        cl.ReleaseCommandQueue(queue);
    if (kernel)
        cl.ReleaseKernel(kernel);
    resident_release(program);
    return ok;
}
