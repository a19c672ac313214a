#include "report/scan.h"

#include <stdlib.h>

#include "base/array.h"

enum { BATCH = 16384 };

/* A batch is a box in the sweep, which the file can give in one read. */
static bool read_batch(scan *s, failure *why) {
    const plan *p = &s->file->plan;
    const size_t corner = scan_index(s, 0);
    size_t size[MAX_AXES] = {0};
    bool whole = true; /* the box spans every free axis so far */
    s->count = 1;
    for (int i = p->rank - 1; i >= 0; i--) {
        const axis *a = &p->axes[i];
        const bool fixed = s->at.fixed >> i & 1;
        const size_t left = a->count - axis_index(a, corner);
        size[i] = whole && !fixed ? size_min(left, BATCH / s->count) : 1;
        s->count *= size[i];
        whole = whole && (fixed || size[i] == a->count);
    }
    for (column_id id = 0; id < p->columns.count; id++)
        if (s->column[id] && !reader_box(s->file, id, corner, size, s->column[id], why))
            return false;
    return true;
}

bool scan_file(const reader *file, const selection *at, uint64_t wanted, scan_visitor *visit,
               void *user, failure *why) {
    const size_t points = selection_points(at, &file->plan);
    scan s = {.file = file, .at = *at};
    bool ok = true;
    for (column_id id = 0; ok && id < file->plan.columns.count; id++)
        if (wanted & SCAN_OF(id) && plan_width(&file->plan, id)) {
            s.width[id] = plan_width(&file->plan, id);
            s.column[id] = malloc(size_min(points, BATCH) * s.width[id] * sizeof(double));
            ok = s.column[id] || NO_MEMORY(why);
        }
    while (ok && s.done < points && (ok = read_batch(&s, why)) && visit(user, &s))
        s.done += s.count;
    for (column_id id = 0; id < file->plan.columns.count; id++)
        free(s.column[id]);
    return ok;
}
