/* What a run says of its plan before it starts, and of its flagged points when it ends. */
#pragma once

#include "base/listener.h"
#include "plan/plan.h"

/* The equation, the axes and the run's length, a line each, at the level DUFFING_PLAN. */
void notes_describe(const plan *p, const listener *to);

/* Choices that were made for the user, and settings that look like slips. */
void notes_advise(const plan *p, const listener *to);

void notes_warn(const plan *p, const size_t statuses[STATUS_COUNT], const listener *to);
