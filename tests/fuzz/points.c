/* A libFuzzer target: any bytes are refused with their origin, or are a table of finite numbers
 * whose printed form and summary read back as themselves.
 *
 *     clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
 *         -I. -Isrc -Iinclude tests/fuzz/points.c src/{base,expr,model,plan}/[a-z]*.c \
 *         src/backend/cuda/absent.c build/libcore.a -fopenmp -lm -o build/fuzz-points
 *     build/fuzz-points -dict=tests/fuzz/points.dict -max_len=300 -max_total_time=60
 */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/design.h"
#include "plan/encoding.h"

static char *printed(void (*print)(const design *, FILE *), const design *d) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    print(d, out);
    fclose(out);
    return text;
}

static void check_same(const design *d, design *again) {
    if (!again)
        abort();
    assert(again->rows == d->rows && again->count == d->count && again->checksum == d->checksum);
    for (int i = 0; i < d->count; i++)
        assert(strcmp(again->columns[i].name, d->columns[i].name) == 0);
    design_destroy(again);
}

static void check(const design *d) {
    failure why;
    for (int i = 0; i < d->count; i++)
        for (size_t row = 0; row < d->rows; row++)
            assert(isfinite(d->columns[i].value.list[row]));
    char *whole = printed(design_print, d), *summary = printed(design_print_summary, d);
    check_same(d, design_parse(whole, "origin", 0, &why));
    check_same(d, design_parse_summary(summary, &why));
    free(whole);
    free(summary);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    failure why;
    char *text = encoding_decode((const char *)bytes, size, "origin", &why);
    design *d = text ? design_parse(text, "origin", 0, &why) : NULL;
    assert(d || strstr(why.message, text ? "origin:" : "origin") == why.message);
    if (d)
        check(d);
    design_destroy(d);
    free(text);
    return 0;
}
