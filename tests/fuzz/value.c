/* A libFuzzer target: a value is refused, or is finite and prints as text that gives it again.
 *
 *     clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
 *         -I. -Isrc -Iinclude tests/fuzz/value.c src/plan/{value,spelling}.c src/expr/[a-z]*.c \
 *         src/base/{array,failure,portable,text}.c -lm -o build/fuzz-value
 *     build/fuzz-value -dict=tests/fuzz/config.dict -max_len=100 -max_total_time=60
 */
#include "plan/value.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "plan/spelling.h"

static void check(const value *v) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    value_print(v, out);
    fclose(out);
    value again;
    failure why;
    if (!value_parse(text, &again, &why))
        abort();
    assert(again.kind == v->kind && again.count == v->count);
    for (size_t i = 0; i < v->count; i += 1 + v->count / 64)
        assert(isfinite(value_at(v, i)) && value_at(v, i) == value_at(&again, i));
    value_free(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    failure why;
    value v;
    char *text = strndup((const char *)bytes, size), *plain = spelling_plain(text, &why);
    if (plain && value_parse(plain, &v, &why)) {
        check(&v);
        value_free(&v);
    }
    free(plain);
    free(text);
    return 0;
}
