/* Lets pytest call a backend directly. Arrays travel raw, on standard input and output.
 *
 *     driver cpu|gpu matmul N COUNT          all of a, then all of b -> all of c
 *     driver cpu|gpu draw SEED BLOCK COUNT   the members -> four words for each
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu.h"
#include "backend/gpu.h"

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
static bool multiply(backend *on, int n, size_t count, failure *why) {
    const size_t bytes = (size_t)n * (size_t)n * count * sizeof(double);
    double *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
    const bool ok = (c || NO_MEMORY(why)) && receive(a, bytes, why) && receive(b, bytes, why) &&
                    on->matmul(on, n, count, a, b, c, why) && reply(c, bytes, why);
    free(a);
    free(b);
    free(c);
    return ok;
}

static bool draw(backend *on, uint64_t seed, uint64_t block, size_t count, failure *why) {
    const size_t bytes = count * sizeof(uint32_t);
    uint32_t *members = malloc(bytes), *words = malloc(4 * bytes);
    const bool ok = (words || NO_MEMORY(why)) && receive(members, bytes, why) &&
                    on->draw(on, seed, block, members, count, words, why) &&
                    reply(words, 4 * bytes, why);
    free(members);
    free(words);
    return ok;
}

static bool serve(backend *on, int count, char **words, failure *why) {
    if (count == 3 && strcmp(words[0], "matmul") == 0)
        return multiply(on, (int)number(words[1]), number(words[2]), why);
    if (count == 4 && strcmp(words[0], "draw") == 0)
        return draw(on, number(words[1]), number(words[2]), number(words[3]), why);
    return REFUSE(why, "usage: driver cpu|gpu matmul N COUNT, or draw SEED BLOCK COUNT");
}

int main(int count, char **words) {
    failure why;
    const bool gpu = count > 1 && strcmp(words[1], "gpu") == 0;
    backend *on = gpu ? gpu_open(0, 1, &why) : cpu_open_best(0, &why);
    const bool ok = on && serve(on, count - 2, words + 2, &why);
    if (on)
        on->close(on);
    if (!ok)
        fprintf(stderr, "driver: %s\n", why.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
