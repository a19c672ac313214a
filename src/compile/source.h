/* The whole text of a typed model's kernels: our headers, which are built into the program, around
 * the model's. */
#ifndef DUFFING_COMPILE_SOURCE_H
#define DUFFING_COMPILE_SOURCE_H

typedef struct {
    const char *model; /* the header that emit_model wrote */
    int dimension, method, precision, features;
} kernel_order;

/* `prologue` comes first, and `launcher` names the last header. The caller frees the text; NULL if
 * there is no memory. */
char *source_text(const kernel_order *order, const char *prologue, const char *launcher);

#endif
