#include "store/slots.h"

#include <fcntl.h>

#include "base/array.h"

/* A page holds its slots' heads for copy 0 and for copy 1, and then their tails likewise. */
enum { PAGE_SLOTS = 64, COPIES = 2 };

static size_t page_cells(checkpoint_format s) {
    return (1 + s.tail_cells) * COPIES * PAGE_SLOTS;
}

static size_t head_cell(checkpoint_format s, size_t slot, size_t copy) {
    return slot / PAGE_SLOTS * page_cells(s) + copy * PAGE_SLOTS + slot % PAGE_SLOTS;
}

static size_t tail_cell(checkpoint_format s, size_t slot, size_t copy) {
    return slot / PAGE_SLOTS * page_cells(s) + (size_t)COPIES * PAGE_SLOTS +
           (copy * PAGE_SLOTS + slot % PAGE_SLOTS) * s.tail_cells;
}

/* The links of a chain take turns in two slots: a link's checkpoints are still needed for a moment
 * after the next has begun. */
static size_t slot_of(const plan *p, size_t index) {
    size_t chain = 0, link = 0;
    plan_locate(p, index, &chain, &link);
    return link % 2 * plan_chains(p) + chain;
}

size_t slots_place(checkpoint_format s, const plan *p, size_t cell) {
    const size_t record = cell / checkpoint_cells(s, true), k = cell % checkpoint_cells(s, true);
    const size_t slot = slot_of(p, record / COPIES), copy = record % COPIES;
    return k == 0 ? head_cell(s, slot, copy) : tail_cell(s, slot, copy) + k - 1;
}

size_t slots_reach(checkpoint_format s, const plan *p, size_t bytes) {
    const size_t page = page_cells(s) * s.cell_bytes;
    return p->chained ? p->points : (bytes + page - 1) / page * PAGE_SLOTS;
}

static void punch(file_array cells, size_t first, size_t count) {
    fallocate(cells.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              file_array_place(cells, first), (off_t)(count * cells.size));
}

static void vacate_range(checkpoint_format s, file_array cells, size_t slot, size_t end) {
    for (size_t count; slot < end; slot += count) {
        const size_t pages = slot % PAGE_SLOTS == 0 ? (end - slot) / PAGE_SLOTS : 0;
        count = pages ? pages * PAGE_SLOTS : size_min(end - slot, PAGE_SLOTS - slot % PAGE_SLOTS);
        if (pages)
            punch(cells, head_cell(s, slot, 0), pages * page_cells(s));
        for (size_t copy = 0; !pages && copy < COPIES; copy++) {
            punch(cells, head_cell(s, slot, copy), count);
            punch(cells, tail_cell(s, slot, copy), count * s.tail_cells);
        }
    }
}

void slots_vacate(checkpoint_format s, file_array cells, const plan *p, const size_t *indices,
                  size_t count) {
    size_t first = 0, end = 0; /* a run of slots */
    for (size_t i = 0; i < count; i++) {
        size_t chain = 0, link = 0;
        plan_locate(p, indices[i], &chain, &link);
        if (link + 2 < plan_links(p))
            continue;
        const size_t slot = slot_of(p, indices[i]);
        if (slot != end) {
            vacate_range(s, cells, first, end);
            first = slot;
        }
        end = slot + 1;
    }
    vacate_range(s, cells, first, end);
}
