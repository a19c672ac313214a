/* Where a cycle's nodes lie. Its segments take about equally many steps, so that their lanes end
 * together, and none is too unstable for one shot. No node lies near a leap or on a switch. */
#pragma once

#include "study/follow/solution.h"

bool mesh_is_due(const solution *s);

/* The same cycle with new nodes, examined afresh; or NULL. The caller frees it. */
solution *mesh_renew(const problem *p, const solution *s);
