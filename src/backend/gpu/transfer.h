/* A batch's way to a GPU and back. */
#pragma once

#include "backend/gpu/gpu.h"

bool transfer_list(gpu *g, gpu_buffer_id id, const void *from, size_t bytes, failure *why);

/* Turns the launch's pointers into the device's. */
bool transfer_up(gpu *g, const batch *b, gpu_launch *l, failure *why);

/* These two wait for the rows. */
bool transfer_row_down(gpu *g, const batch *b, int row, failure *why);
bool transfer_down(gpu *g, const batch *b, failure *why);

/* Of the Jacobians of one window. */
double transfer_window_bytes(const batch *b, int groups);
