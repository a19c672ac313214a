/* What the figures of a followed result share: its table, its axes, and the marks of bifurcations.
 */
#pragma once

#include "plot/ruler.h"
#include "plot/subject.h"
#include "report/table.h"
#include "study/follow/backdrop.h"

#define DIAGRAM_PAGE ((box){PAGE_LEFT, 0.78, PAGE_BOTTOM, 0.88})

typedef struct {
    table table;
    ruler rulers[MAX_FOLLOWED]; /* with a bin for each point of the backdrop */
    backdrop backdrop;
} diagram;

/* `counts` are the most points for the backdrop along each axis, or NULL for no backdrop. The
 * caller frees the diagram, which is NULL if there is no memory, whatever the outcome. */
bool diagram_take(diagram **out, const canvas *c, const subject *s, size_t *counts, failure *why);
void diagram_free(diagram *d);

ink diagram_kind_ink(row_kind kind);
pen diagram_kind_pen(row_kind kind);
const char *diagram_kind_name(row_kind kind);

/* Makes the rows a layer of that kind's marks, with their entry in the key. */
void diagram_draw_marks(canvas *c, row_kind kind);

/* Says in the key what solid and dashed lines mean. */
void diagram_explain_lines(canvas *c, const char *solid, const char *dashed);

/* Whether the stretch from that row to the next is. */
static inline bool diagram_is_stable(const table *t, size_t row) {
    return table_own(t, TABLE_STABLE, row) != 0 && table_own(t, TABLE_STABLE, row + 1) != 0;
}
