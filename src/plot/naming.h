/* The quantities that --x, --y and --color name in one result. */
#pragma once

#include "plot/quantity.h"

/* Those that are not named are of the kind QUANTITY_NONE. */
typedef struct {
    quantity x, y[MOST_LISTED], colour;
    size_t y_count;
} naming;

/* `names` are by side, or NULL. */
bool naming_read(naming *n, const plan *p, const char *const names[SIDES], failure *why);

/* Whether it says no more than which swept axis goes where. */
bool naming_is_of_axes(const naming *n);

bool naming_has(const naming *n, quantity_kind wanted);

static inline int naming_variable(const quantity *named, int usual) {
    return named->kind == QUANTITY_VARIABLE ? (int)named->entry : usual;
}
