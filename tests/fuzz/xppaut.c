/* A libFuzzer target: any bytes are refused with their origin and a line, or are a .ode file whose
 * translation our own parser can read, or refuses for its meaning and not for its grammar.
 *
 *     clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
 *         -I. -Isrc -Iinclude tests/fuzz/xppaut.c src/{base,expr,model,plan,plan/xppaut}/[a-z]*.c \
 *         build/libcore.a -fopenmp -lm -o build/fuzz-xppaut
 *     mkdir -p build/corpus-xppaut
 *     build/fuzz-xppaut -dict=tests/fuzz/xppaut.dict -max_total_time=60 build/corpus-xppaut
 */
#include "plan/xppaut/xppaut.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "model/system.h"
#include "plan/encoding.h"

static void read_translation(const xppaut_translation *t) {
    settings s;
    failure why;
    bool counted = false;
    settings_init(&s);
    assert(t->total > 0 && t->transient >= 0 && t->transient < t->total);
    if (source_set(&s, t->lines, t->count, "origin", &why)) {
        ode_system *system =
            system_create(s.equation, &(given_values){.xppaut = true}, &counted, &why);
        assert(system ? system->constant_count == 0
                      : !strstr(why.message, "missing") && !strstr(why.message, "unknown") &&
                            !strstr(why.message, "cannot stand") && (size_t)why.line < t->count);
        system_destroy(system);
    }
    settings_free(&s);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    failure why;
    xppaut_translation t = {0};
    char *text = encoding_decode((const char *)bytes, size, "origin", &why);
    if (text && xppaut_translate(text, "origin", &t, &why))
        read_translation(&t);
    else
        assert(!text || strstr(why.message, "origin:") == why.message);
    xppaut_free(&t);
    free(text);
    return 0;
}
