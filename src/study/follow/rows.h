/* Writes an atlas as the rows of a table. */
#pragma once

#include "solve/results.h"
#include "study/follow/atlas.h"

/* Resizes the table's plan to fit. The caller frees the data, whatever the outcome. */
bool rows_tabulate(const problem *p, const atlas *from, int threads, plan *table, results *out,
                   failure *why);
