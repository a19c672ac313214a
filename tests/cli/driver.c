/* Lets pytest call the bench's matmul and the host's Philox. Arrays travel raw, on standard input
 * and output.
 *
 *     driver cpu|gpu N COUNT        all of a, then all of b -> all of c
 *     driver draw SEED BLOCK COUNT  the members -> four words for each
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "bench/gpu_stages.h"
#include "bench/matrices.h"

static uint64_t number(const char *text) {
    return strtoull(text, NULL, 10);
}

static bool receive(void *items, size_t bytes, failure *why) {
    if (!items)
        return NO_MEMORY(why);
    return fread(items, 1, bytes, stdin) == bytes || FAIL(why, "the input is too short");
}

static bool reply(const void *items, size_t bytes, failure *why) {
    return fwrite(items, 1, bytes, stdout) == bytes || FAIL(why, "cannot write the output");
}

/* Each array has its own allocation of the exact size, so that a sanitizer sees any overrun. */
static bool multiply(bool on_gpu, int n, size_t count, failure *why) {
    const size_t bytes = (size_t)n * (size_t)n * count * sizeof(double);
    double *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
    int isa = 0;
    bool ok = (c || NO_MEMORY(why)) && receive(a, bytes, why) && receive(b, bytes, why) &&
              (on_gpu ? gpu_multiply(n, count, a, b, c, why) : cpu_choose_isa(&isa, why));
    if (ok && !on_gpu)
        cpu_multiply(isa, cpu_allotted(), n, count, a, b, c);
    ok = ok && reply(c, bytes, why);
    free(a);
    free(b);
    free(c);
    return ok;
}

static bool draw(uint64_t seed, uint64_t block, size_t count, failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t member = 0, words[4];
        ok = receive(&member, sizeof member, why);
        same_philox(seed, member, block, words);
        ok = ok && reply(words, sizeof words, why);
    }
    return ok;
}

static bool serve(int count, char **words, failure *why) {
    if (count == 3)
        return multiply(strcmp(words[0], "gpu") == 0, (int)number(words[1]), number(words[2]), why);
    if (count == 4 && strcmp(words[0], "draw") == 0)
        return draw(number(words[1]), number(words[2]), number(words[3]), why);
    return REFUSE(why, "usage: driver cpu|gpu N COUNT, or draw SEED BLOCK COUNT");
}

int main(int count, char **words) {
    failure why;
    const bool ok = serve(count - 1, words + 1, &why);
    if (!ok)
        fprintf(stderr, "driver: %s\n", why.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
