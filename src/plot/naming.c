#include "plot/naming.h"

#include <stdlib.h>
#include <string.h>

static bool read_list(const plan *p, const char *text, quantity list[MOST_LISTED], size_t *count,
                      failure *why) {
    char *copy = allocated(strdup(text), why), *rest = copy;
    bool ok = copy != NULL;
    while (ok && rest)
        ok = quantity_find(p, text_trim(strsep(&rest, ",")), list, count, why);
    free(copy);
    return ok;
}

static bool read_one(const plan *p, const char *text, quantity *out, failure *why) {
    quantity list[MOST_LISTED] = {0};
    size_t count = 0;
    if (!read_list(p, text, list, &count, why))
        return false;
    *out = list[0];
    return count == 1 ||
           REFUSE(why, "only --y takes several; choose one, such as %s", quantity_name(out).text);
}

bool naming_read(naming *n, const plan *p, const char *const names[SIDES], failure *why) {
    *n = (naming){0};
    for (side_id side = 0; side < SIDES; side++)
        if (names[side] &&
            !(side == SIDE_Y ? read_list(p, names[side], n->y, &n->y_count, why)
                             : read_one(p, names[side], side == SIDE_X ? &n->x : &n->colour, why)))
            return FAIL_AT(why, "--%s %.100s: ", side_options[side], names[side]);
    return n->x.kind != QUANTITY_AXIS || n->x.axis != n->y->axis ||
           REFUSE(why, "--x and --y both name %s", n->x.axis->name);
}

bool naming_is_of_axes(const naming *n) {
    return !n->colour.kind && n->y_count <= 1 && (!n->x.kind || quantity_swept_axis(&n->x)) &&
           (!n->y->kind || quantity_swept_axis(n->y));
}

bool naming_has(const naming *n, quantity_kind wanted) {
    bool found = n->x.kind == wanted || n->colour.kind == wanted;
    for (size_t i = 0; i < n->y_count; i++)
        found = found || n->y[i].kind == wanted;
    return found;
}
