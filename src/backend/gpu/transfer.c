#include "backend/gpu/transfer.h"

#include "base/array.h"

#define JACOBIAN_BYTES (512 << 20)

/* Freeing one may wait for every queue, so small buffers start large enough to rarely need it. */
enum { LEAST_BYTES = 8 << 20 };

static void release(gpu *g, gpu_buffer_id id) {
    if (g->buffers[id].data)
        g->calls->release(g, g->buffers[id].data);
    g->buffers[id].data = NULL, g->buffers[id].size = 0;
}

void gpu_release_buffers(gpu *g) {
    for (gpu_buffer_id id = 0; id < GPU_BUFFERS; id++)
        release(g, id);
}

static bool reserve(gpu *g, gpu_buffer_id id, size_t bytes, failure *why) {
    if (bytes <= g->buffers[id].size)
        return true;
    if (bytes > g->largest_buffer)
        return FAIL(why,
                    "the run needs a buffer of %s, and the device's largest has %s; take fewer "
                    "steps or --exponents, lower --poincare or --trajectory, or use --backend cpu",
                    text_bytes((double)bytes).text, text_bytes((double)g->largest_buffer).text);
    release(g, id);
    const size_t wanted =
        size_min(bytes < LEAST_BYTES ? LEAST_BYTES : bytes + bytes / 16, g->largest_buffer);
    void *data = NULL;
    if (!g->calls->allocate(g, wanted, &data, why))
        return false;
    g->buffers[id].data = data, g->buffers[id].size = wanted;
    return true;
}

bool transfer_list(gpu *g, gpu_buffer_id id, const void *from, size_t bytes, failure *why) {
    return bytes == 0 ||
           (reserve(g, id, bytes, why) &&
            g->calls->copy(
                g, &(gpu_copy){true, (void *)from, g->buffers[id].data, 0, bytes, bytes, bytes, 1},
                why));
}

static size_t block_bytes(const batch *b, int rows) {
    return (size_t)rows * (size_t)b->group_size * scalar_size(b->kernels.precision);
}

double transfer_window_bytes(const batch *b, int groups) {
    return (double)groups * (double)block_bytes(b, b->kernels.dimension * b->kernels.dimension);
}

/* Rows [first, end) of the groups from `group` on, between the host's blocks and the device's. */
static bool copy_rows(gpu *g, const batch *b, bool up, int first, int end, int group,
                      failure *why) {
    const size_t host_pitch = block_bytes(b, b->host_rows),
                 pitch = block_bytes(b, b->job.row.count);
    const gpu_copy rows = {.up = up,
                           .host = (char *)b->job.data + (size_t)group * host_pitch +
                                   block_bytes(b, first),
                           .buffer = g->buffers[BUFFER_BLOCKS].data,
                           .offset = (size_t)group * pitch + block_bytes(b, first),
                           .host_pitch = host_pitch,
                           .pitch = pitch,
                           .width = block_bytes(b, end - first),
                           .height = (size_t)(b->group_count - group)};
    return group == b->group_count || first == end || g->calls->copy(g, &rows, why);
}

/* All rows that are in use after that many windows. */
static bool copy_blocks(gpu *g, const batch *b, bool up, long long windows, failure *why) {
    const job_rows *row = &b->job.row;
    return copy_rows(g, b, up, 0, row->closing, 0, why) &&
           copy_rows(g, b, up, row->closing, row->count, batch_first_closing(b, windows), why);
}

/* For the later parts too, as growing a buffer holds up every stream. */
static bool reserve_jacobians(gpu *g, const batch *b, failure *why) {
    const double window = transfer_window_bytes(b, b->group_count);
    const double parts = (double)b->job.periods / fmax(b->job.end - b->job.begin, 1);
    const double whole_run = window * (double)batch_windows(b, b->job.groups[0].steps) * parts;
    const double most = (double)backend_share(&g->base, size_min(JACOBIAN_BYTES, g->base.room / 2));
    return batch_jacobian_entries(b) == 0 ||
           reserve(g, BUFFER_JACOBIANS, (size_t)fmax(window, fmin(whole_run, most)), why);
}

bool transfer_up(gpu *g, const batch *b, gpu_launch *l, failure *why) {
    const size_t groups = (size_t)b->group_count;
    job *j = &l->j;
    if (!reserve(g, BUFFER_BLOCKS, groups * block_bytes(b, j->row.count), why) ||
        !reserve_jacobians(g, b, why) ||
        !transfer_list(g, BUFFER_GROUPS, j->groups, groups * sizeof(job_group), why) ||
        !transfer_list(g, BUFFER_TABLES, j->tables, b->table_bytes, why) ||
        !transfer_list(g, BUFFER_MARKS, j->marks, (size_t)j->mark_count * sizeof(int), why))
        return false;
    j->data = g->buffers[BUFFER_BLOCKS].data, j->groups = g->buffers[BUFFER_GROUPS].data;
    j->tables = g->buffers[BUFFER_TABLES].data, j->marks = g->buffers[BUFFER_MARKS].data;
    l->slice.jacobians = g->buffers[BUFFER_JACOBIANS].data;
    return batch_starts(b) ? copy_rows(g, b, true, 0, j->row.inputs_end, 0, why)
                           : copy_blocks(g, b, true, b->from, why);
}

bool transfer_row_down(gpu *g, const batch *b, int row, failure *why) {
    return copy_rows(g, b, false, row, row + 1, 0, why) && g->calls->finish(g, why);
}

bool transfer_down(gpu *g, const batch *b, failure *why) {
    const job_rows *row = &b->job.row;
    return (batch_ends(b) ? copy_rows(g, b, false, row->state, row->carried, 0, why) &&
                                copy_rows(g, b, false, row->closing, row->outputs_end, 0, why)
                          : copy_blocks(g, b, false, b->until, why)) &&
           g->calls->finish(g, why);
}
