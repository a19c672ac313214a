#include "run/checkpoint.h"

#include <string.h>

#include "base/checksum.h"

static size_t bytes_for(int rows, int precision) {
    return sizeof(checkpoint_header) + ((size_t)rows * scalar_size(precision) + 7) / 8 * 8;
}

size_t checkpoint_bytes(const recipe *r) {
    mark_list marks;
    recipe_marks(r, &marks);
    return bytes_for(lane_job(r, &marks).row.count, r->precision);
}

static void copy_rows(size_t size, int rows, char *to, size_t to_step, const char *from,
                      size_t from_step) {
    for (int row = 0; row < rows; row++, to += to_step * size, from += from_step * size)
        if (size == sizeof(double)) /* a constant size makes the copy a single move */
            memcpy(to, from, sizeof(double));
        else
            memcpy(to, from, sizeof(float));
}

void checkpoint_write(lane l, checkpoint_header header, void *to) {
    const size_t size = scalar_size(l.precision), bytes = bytes_for(l.row->count, l.precision);
    char *record = to;
    memset(record + bytes - sizeof header.check, 0, sizeof header.check);
    memcpy(record, &header, sizeof header);
    copy_rows(size, l.row->count, record + sizeof header, 1, (char *)l.data + l.first * size,
              l.stride);
    header.check = checksum_record(record, bytes);
    memcpy(record, &header, sizeof header);
}

bool checkpoint_inspect(const void *from, size_t bytes, size_t index, checkpoint_header *header) {
    memcpy(header, from, sizeof *header);
    return header->steps > 0 && header->index == index &&
           header->check == checksum_record(from, bytes);
}

void checkpoint_restore(lane l, const void *from) {
    const size_t size = scalar_size(l.precision);
    copy_rows(size, l.row->count, (char *)l.data + l.first * size, l.stride,
              (const char *)from + sizeof(checkpoint_header), 1);
}
