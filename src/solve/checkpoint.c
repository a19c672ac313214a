#include "solve/checkpoint.h"

#include <string.h>

#include "base/array.h"
#include "base/checksum.h"

/* With room for each method that the run may come to. */
checkpoint_format checkpoint_format_of(const run_spec *r) {
    mark_list marks;
    spec_marks(r, &marks);
    const size_t size = scalar_size(r->precision);
    size_t head = 0, tail = 0;
    for (const method *m = r->method; m; m = spec_fallback(r, m)) {
        const run_spec own = spec_by(r, m);
        const job_rows row = lane_job(&own, &marks).row;
        head = size_max(head, (size_t)row.closing * size);
        tail = size_max(tail, (size_t)(row.count - row.closing) * size);
    }
    head += r->target > 0 ? MAX_BATCHES * size : 0; /* a shorter run may have more marks */
    const size_t cell = sizeof(checkpoint_header) + (head + 7) / 8 * 8;
    return (checkpoint_format){cell, (tail + cell - 1) / cell};
}

/* Rows [first, end) of the lane, to or from `bytes`. */
static void move_rows(lane l, int first, int end, char *bytes, bool into_lane) {
    const size_t size = scalar_size(l.precision);
    char *cell = (char *)l.data + (l.first + (size_t)first * l.stride) * size;
    for (int row = first; row < end; row++, cell += l.stride * size, bytes += size) {
        char *to = into_lane ? cell : bytes;
        const char *from = into_lane ? bytes : cell;
        if (size == sizeof(double)) /* a constant size makes the copy a single move */
            memcpy(to, from, sizeof(double));
        else
            memcpy(to, from, sizeof(float));
    }
}

static void move_record(lane l, checkpoint_format s, bool has_tail, char *record, bool into_lane) {
    move_rows(l, 0, l.row->closing, record + sizeof(checkpoint_header), into_lane);
    if (has_tail)
        move_rows(l, l.row->closing, l.row->count, record + s.cell_bytes, into_lane);
}

void checkpoint_write(lane l, checkpoint_format s, checkpoint_header header, void *to) {
    const size_t bytes = checkpoint_cells(s, header.has_tail) * s.cell_bytes;
    memset(to, 0, bytes);
    memcpy(to, &header, sizeof header);
    move_record(l, s, header.has_tail, to, false);
    header.check = checksum_record(to, bytes);
    memcpy(to, &header, sizeof header);
}

bool checkpoint_inspect(const void *from, checkpoint_format s, size_t index,
                        checkpoint_header *header) {
    memcpy(header, from, sizeof *header);
    return header->steps > 0 && header->method < METHOD_COUNT && header->index == index &&
           header->check ==
               checksum_record(from, checkpoint_cells(s, header->has_tail) * s.cell_bytes);
}

void checkpoint_restore(lane l, checkpoint_format s, const void *from) {
    checkpoint_header header;
    memcpy(&header, from, sizeof header);
    move_record(l, s, header.has_tail, (char *)from, true);
}
