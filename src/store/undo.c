#include "store/undo.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

enum { PIECES = POINT_DATASETS + 1, BUFFER = 1 << 15 };

typedef struct {
    off_t from, to;
} piece;

/* The pieces' bytes follow. */
typedef struct {
    piece pieces[PIECES];
} contents;

static int move_pieces(const contents *c, int file, int copy, off_t place, bool back) {
    char buffer[BUFFER];
    off_t aside = place + (off_t)sizeof *c;
    int error = 0;
    for (const piece *p = c->pieces; p < c->pieces + PIECES; p++)
        for (off_t at = p->from; !error && at < p->to; at += BUFFER) {
            const size_t bytes = size_min(BUFFER, (size_t)(p->to - at));
            error = file_read(back ? copy : file, back ? aside : at, bytes, buffer);
            error =
                error ? error : file_write(back ? file : copy, back ? at : aside, bytes, buffer);
            aside += (off_t)bytes;
        }
    return error;
}

static int compare_pieces(const void *a, const void *b) {
    const piece *first = a, *second = b;
    return (first->from > second->from) - (first->from < second->from);
}

/* The gaps around the datasets. The last one ends with the file. */
static contents list_pieces(const partial_file *of) {
    piece sets[POINT_DATASETS] = {0};
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        if (plan_yields(of->plan, id))
            sets[id] =
                (piece){of->offsets[id], shelf_place(partial_shelf(of, id), of->plan->points)};
    qsort(sets, POINT_DATASETS, sizeof *sets, compare_pieces);
    contents c = {0};
    for (int i = 0; i < POINT_DATASETS; i++)
        c.pieces[i].to = sets[i].from, c.pieces[i + 1].from = sets[i].to;
    c.pieces[PIECES - 1].to = lseek(of->file, 0, SEEK_END);
    return c;
}

static int sync_after(int error, int file) {
    return error || fdatasync(file) == 0 ? error : errno;
}

static int point_to_copy(int state, off_t place) {
    return sync_after(file_write(state, offsetof(state_header, undo), sizeof place, &place), state);
}

/* The header learns of the copy last, and so vouches for it. */
int undo_prepare(const partial_file *of) {
    const contents c = list_pieces(of);
    int copy = -1, error = state_open(of, STATE_CLOSING, &copy);
    if (!error && copy < 0)
        error = state_create(of, STATE_CLOSING, &copy);
    if (error)
        return error;
    const off_t place = lseek(copy, 0, SEEK_END);
    error = file_write(copy, place, sizeof c, &c);
    error = sync_after(error ? error : move_pieces(&c, of->file, copy, place, false), copy);
    error = error ? error : point_to_copy(copy, place);
    if (error) /* gives the space back */
        (void)!ftruncate(copy, place);
    close(copy);
    return error;
}

/* If either file has been cut short since, the result must not be made to look sound. */
static bool are_whole(const contents *c, int file, int copy, off_t place) {
    off_t end = place + (off_t)sizeof *c;
    for (const piece *p = c->pieces; p < c->pieces + PIECES; p++)
        end += p->to - p->from;
    return lseek(copy, 0, SEEK_END) == end && lseek(file, 0, SEEK_END) >= c->pieces[PIECES - 1].to;
}

static int put_back(const partial_file *of, int copy, off_t place) {
    contents c;
    int error = file_read(copy, place, sizeof c, &c);
    if (error || !are_whole(&c, of->file, copy, place))
        return error;
    error = move_pieces(&c, of->file, copy, place, true);
    if (!error && (ftruncate(of->file, c.pieces[PIECES - 1].to) != 0 || fsync(of->file) != 0))
        error = errno;
    error = error ? error : point_to_copy(copy, 0);
    return error || ftruncate(copy, place) == 0 ? error : errno;
}

int undo_apply(const partial_file *of) {
    state_header header;
    int copy = -1, error = state_open(of, STATE_CLOSING, &copy);
    if (copy < 0)
        return error;
    error = file_read(copy, 0, sizeof header, &header);
    if (!error && header.undo > 0)
        error = put_back(of, copy, header.undo);
    close(copy);
    return error;
}
