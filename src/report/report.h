/* What a result file says, as text. */
#pragma once

#include <stdio.h>

#include "base/text.h"
#include "plan/selection.h"
#include "store/reader.h"

/* The findings of a selection: those of a point if it is a single one. */
bool report_summary(const reader *file, const selection *at, FILE *out, failure *why);

/* A row for each point, with every dataset that has only a few numbers for it. */
bool report_csv(const reader *file, const selection *at, FILE *out, failure *why);

/* The parts of a summary. */
bool report_measures(const reader *file, const selection *at, FILE *out, failure *why);
bool report_point(const reader *file, size_t index, FILE *out, failure *why);
bool report_intervals(const reader *file, const selection *at, const axis *along, FILE *out,
                      failure *why);
bool report_hysteresis(const reader *file, const selection *at, const axis *along, FILE *out,
                       failure *why);
bool report_branches(const reader *file, const selection *at, FILE *out, failure *why);
bool report_basins(const reader *file, const selection *at, FILE *out, failure *why);

/* "0.1034 +- 0.0040", with as many digits as the error supports. */
phrase report_estimate(double estimate, double error);

/* "Floquet multipliers 0.5 and 0.1", or eigenvalues if the orbit is `steady`. */
phrase report_multipliers(const multiplier_list *m, int n, bool steady);

PRINTF_LIKE(3) void report_line(FILE *out, const char *label, const char *format, ...);

/* What to try where the regime is unclear. */
phrase report_advice(const plan *p);
