/* A libFuzzer target: any bytes are refused with their origin, or are a config whose stored form
 * reads back as itself.
 *
 *     clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
 *         -I. -Isrc -Iinclude tests/fuzz/config.c src/{base,expr,model,plan,plan/xppaut}/[a-z]*.c \
 *         src/backend/cuda/absent.c build/libcore.a -fopenmp -lm -o build/fuzz-config
 *     mkdir -p build/corpus
 *     build/fuzz-config -dict=tests/fuzz/config.dict -max_total_time=60 build/corpus configs
 */
#include "plan/config.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "plan/encoding.h"

/* NULL if the text is refused. */
static char *stored_form(const char *text) {
    settings s;
    failure why;
    settings_init(&s);
    const bool ok = config_parse(&s, text, "origin", &why);
    assert(ok || strstr(why.message, "origin:") == why.message);
    /* What --continue names is checked later, by the plan. */
    char *stored = ok && !s.equation && !s.chained ? config_text(&s, NULL, FOR_BUILT_IN) : NULL;
    settings_free(&s);
    return stored;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    failure why;
    char *text = encoding_decode((const char *)bytes, size, "origin", &why);
    char *stored = text ? stored_form(text) : NULL, *again = stored ? stored_form(stored) : NULL;
    assert(!stored || (again && strcmp(stored, again) == 0));
    free(again);
    free(stored);
    free(text);
    return 0;
}
