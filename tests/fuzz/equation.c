// A libFuzzer target: any text must be refused with a message, or become a model header.
//
//   clang -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
//       -I. -Isrc -Iinclude tests/fuzz/equation.c src/expr/*.c
//       src/model/{header,statements,system}.c src/base/{array,failure,portable,text}.c -lm -o
//       build/fuzz-equation
//   build/fuzz-equation -dict=tests/fuzz/equation.dict -max_len=8100 -timeout=5 -max_total_time=120
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "model/header.h"

/* The length of the text picks the options. */
static void emit(ode_system *s, size_t choice, failure *why) {
    const double values[] = {NAN, 0, 1, -1, 2.5};
    double fixed[MAX_CONSTANTS];
    for (size_t k = 0; k < MAX_CONSTANTS; k++)
        fixed[k] = values[(choice + k) % (sizeof values / sizeof *values)];
    const int omega = system_find_constant(s, "omega");
    const bool flow = s->time_place < 0 || omega < 0;
    lowering l = {.graph = &s->graph,
                  .fixed = fixed,
                  .omega = flow ? NO_NODE : graph_leaf(&s->graph, OP_PARAMETER, omega),
                  .uses_time = s->time_place >= 0};
    const emit_request request = {.system = s, .flow = flow, .section = s->rates[0]};
    emitted_model model;
    if (emit_model(&request, &l, &model, why) && strpbrk(model.header, "'\"\\"))
        abort();
    free(model.header);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup(size ? (const char *)data : "", size);
    failure why = {0};
    ode_system *s = system_create(text, NULL, NULL, &why);
    if (s)
        emit(s, size, &why);
    else if (why.code != DUFFING_BAD_INPUT || !*why.message)
        abort();
    system_destroy(s);
    free(text);
    return 0;
}
