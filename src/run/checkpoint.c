#include "run/checkpoint.h"

#include <string.h>

#include "base/checksum.h"

seating checkpoint_seating(const recipe *r) {
    mark_list marks;
    recipe_marks(r, &marks);
    const job_rows row = lane_job(r, &marks).row;
    const size_t size = scalar_size(r->precision);
    const size_t tail = (size_t)(row.closing_end - row.closing) * size;
    const size_t cell = sizeof(checkpoint_header) + ((size_t)row.count * size - tail + 7) / 8 * 8;
    return (seating){cell, (tail + cell - 1) / cell};
}

/* Rows [first, end) of the lane, to or from `bytes`. Returns what follows them there. */
static char *move_rows(lane l, int first, int end, char *bytes, bool into_lane) {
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
    return bytes;
}

static void move_record(lane l, seating s, bool has_tail, char *record, bool into_lane) {
    char *rest = move_rows(l, 0, l.row->closing, record + sizeof(checkpoint_header), into_lane);
    move_rows(l, l.row->closing_end, l.row->count, rest, into_lane);
    if (has_tail)
        move_rows(l, l.row->closing, l.row->closing_end, record + s.cell_bytes, into_lane);
}

void checkpoint_write(lane l, seating s, checkpoint_header header, void *to) {
    const size_t bytes = checkpoint_cells(s, header.has_tail) * s.cell_bytes;
    memset(to, 0, bytes);
    memcpy(to, &header, sizeof header);
    move_record(l, s, header.has_tail, to, false);
    header.check = checksum_record(to, bytes);
    memcpy(to, &header, sizeof header);
}

bool checkpoint_inspect(const void *from, seating s, size_t index, checkpoint_header *header) {
    memcpy(header, from, sizeof *header);
    return header->steps > 0 && header->index == index &&
           header->check ==
               checksum_record(from, checkpoint_cells(s, header->has_tail) * s.cell_bytes);
}

void checkpoint_restore(lane l, seating s, const void *from) {
    checkpoint_header header;
    memcpy(&header, from, sizeof header);
    move_record(l, s, header.has_tail, (char *)from, true);
}
