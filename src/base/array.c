#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_reserve(void *pointer, size_t *room, size_t count, size_t item_size) {
    if (count <= *room)
        return true;
    const size_t wanted = size_max(count, *room + *room / 2);
    void *items = NULL;
    memcpy(&items, pointer, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(pointer, &items, sizeof items);
    *room = wanted;
    return true;
}
