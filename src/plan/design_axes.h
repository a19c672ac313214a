/* A design in a plan: its columns become parameters, which all vary along the one axis `row`. */
#pragma once

#include "plan/design.h"
#include "plan/plan.h"

/* Before the model is made. The plan goes on with a copy of its settings, in which the columns are
 * set. */
bool design_bind(plan *p, failure *why);
void design_unbind(plan *p);

/* The name of the axis, which gives way to a swept constant's. */
const char *design_axis_name(plan *p);

/* Once the axes are laid out: lists the columns in `along_rows`. */
void design_lay_out(plan *p);

/* For --continue with the name of the axis or of a column. It leaves any other name alone. */
bool design_choose_chain(plan *p, failure *why);

/* The column of that name, or NULL. */
const axis *design_find(const plan *p, const char *name);

/* If the parameter is a column, these put a place in its file before the cause of a failure: the
 * header, or the least number. They return false. */
bool design_locate_name(const settings *s, int id, failure *why);
bool design_locate_least(const settings *s, int id, failure *why);

bool design_varies(const plan *p, const axis *a);

/* Whether the rows lie along a line, as against being scattered. */
bool design_is_curve(const plan *p);

/* For the axis `row`, a column that tells the place along such a line, if there is one. Else `a`.
 */
const axis *design_stand_in(const plan *p, const axis *a);
