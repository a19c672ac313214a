#include "store/seats.h"

#include <fcntl.h>

#include "base/array.h"

/* A page holds its seats' heads for slot 0 and for slot 1, and then their tails likewise. */
enum { PAGE_SEATS = 64, SLOTS = 2 };

static size_t page_cells(seating s) {
    return (1 + s.tail_cells) * SLOTS * PAGE_SEATS;
}

static size_t head_cell(seating s, size_t seat, size_t slot) {
    return seat / PAGE_SEATS * page_cells(s) + slot * PAGE_SEATS + seat % PAGE_SEATS;
}

static size_t tail_cell(seating s, size_t seat, size_t slot) {
    return seat / PAGE_SEATS * page_cells(s) + (size_t)SLOTS * PAGE_SEATS +
           (slot * PAGE_SEATS + seat % PAGE_SEATS) * s.tail_cells;
}

size_t seat_of(const plan *p, size_t index) {
    size_t chain = 0, link = 0;
    plan_locate(p, index, &chain, &link);
    return link % 2 * plan_chains(p) + chain;
}

void seat_cells(seating s, size_t seat, bool slot, size_t count, size_t *cells) {
    cells[0] = head_cell(s, seat, slot);
    for (size_t k = 1; k < count; k++)
        cells[k] = tail_cell(s, seat, slot) + k - 1;
}

size_t seats_within(seating s, size_t bytes) {
    const size_t page = page_cells(s) * s.cell_bytes;
    return (bytes + page - 1) / page * PAGE_SEATS;
}

static void punch(shelf cells, size_t first, size_t count) {
    fallocate(cells.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, shelf_place(cells, first),
              (off_t)(count * cells.size));
}

static void vacate_range(seating s, shelf cells, size_t seat, size_t end) {
    for (size_t count; seat < end; seat += count) {
        const size_t pages = seat % PAGE_SEATS == 0 ? (end - seat) / PAGE_SEATS : 0;
        count = pages ? pages * PAGE_SEATS : size_min(end - seat, PAGE_SEATS - seat % PAGE_SEATS);
        if (pages)
            punch(cells, head_cell(s, seat, 0), pages * page_cells(s));
        for (size_t slot = 0; !pages && slot < SLOTS; slot++) {
            punch(cells, head_cell(s, seat, slot), count);
            punch(cells, tail_cell(s, seat, slot), count * s.tail_cells);
        }
    }
}

void seats_vacate(seating s, shelf cells, const plan *p, const size_t *indices, size_t count) {
    size_t first = 0, end = 0; /* a run of seats */
    for (size_t i = 0; i < count; i++) {
        size_t chain = 0, link = 0;
        plan_locate(p, indices[i], &chain, &link);
        if (link + 2 < plan_links(p))
            continue;
        const size_t seat = seat_of(p, indices[i]);
        if (seat != end) {
            vacate_range(s, cells, first, end);
            first = seat;
        }
        end = seat + 1;
    }
    vacate_range(s, cells, first, end);
}
