/* A libFuzzer target: any text must be refused with a message, or become a model header. What
 * follows an @ is the section.
 *
 *     clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
 *         -I. -Isrc -Iinclude tests/fuzz/equation.c src/{base,expr,model}/[a-z]*.c \
 *         build/libcore.a -fopenmp -lm -o build/fuzz-equation
 *     mkdir -p build/corpus-equation
 *     build/fuzz-equation -dict=tests/fuzz/equation.dict -timeout=10 -max_total_time=240 \
 *         build/corpus-equation
 */
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "model/model.h"

/* As --set would give them: a size, a swept constant, a start and the frequency. */
static bool find_given(const void *user, const char *name, double *value) {
    static const struct {
        const char *name;
        double value;
    } given[] = {{"N", 3}, {"M", MAX_DIM}, {"s", NAN}, {"y0", 0.5}, {"omega", 2}};
    (void)user;
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (strcmp(name, given[i].name) == 0)
            return *value = given[i].value, true;
    return false;
}

/* What the host works out before a point is run. */
static void foresee(const model *m) {
    static double matrix[MAX_DIM * MAX_DIM], rates[MAX_DIM];
    const point_list list = points_create(m, 1);
    point *p = points_at(list, 0);
    assert(p);
    memset(p, 0, point_bytes(m));
    for (int k = 0; k < m->system->constant_count; k++)
        POINT_CONSTANTS(m, p)[k] = 1 + k;
    model_derive(m, p);
    m->rules->foresee(m, p, 1, 1);
    model_repeats(m, p, THE_TIME, 0);
    model_jacobian(m, p, matrix, rates);
    free(list.first);
}

/* The length of the text picks the options. */
static model_options choose_options(size_t choice, const char *section) {
    const double values[] = {NAN, 0, 1, -1, 2.5};
    model_options o = {.section = section,
                       .locates = choice % 3 > 0,
                       .splitting = choice % 21 == 0 ? "split6" : NULL,
                       .angles = choice % 11 == 0 ? "x" : NULL,
                       .exponents = choice % 4 == 0,
                       .follows = choice % 13 == 0};
    for (size_t k = 0; k < MAX_CONSTANTS; k++)
        o.fixed[k] = values[(choice + k) % COUNT_OF(values)];
    return o;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *section = strndup(size ? (const char *)data : "", size), *text = strsep(&section, "@");
    const given_values given = {.find = size % 2 ? find_given : NULL, .xppaut = size % 17 == 0};
    const model_options options = choose_options(size, section);
    failure why = {0};
    model m;
    if (model_parse(&m, text, &given, &why) && model_prepare(&m, &options, &why) &&
        system_check_use(m.system, &why)) {
        assert(!strpbrk(m.code.header, "'\"\\"));
        foresee(&m);
    } else {
        assert(why.code == DUFFING_BAD_INPUT && *why.message);
    }
    model_free(&m);
    free(text);
    return 0;
}
