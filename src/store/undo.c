#include "store/undo.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

enum { PIECES = POINT_DATASETS + 1, BUFFER = 1 << 15 };

typedef struct {
    off_t from, to;
} piece;

/* It follows the mark, and the pieces' bytes follow it. */
typedef struct {
    piece pieces[PIECES];
} contents;

static int move_pieces(const contents *c, int file, int copy, bool back) {
    char buffer[BUFFER];
    off_t aside = STATE_MARK + sizeof *c;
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

/* The mark comes last, and so vouches for the rest. */
int undo_prepare(const partial_file *of) {
    const contents c = list_pieces(of);
    const int copy = state_create(of);
    if (copy < 0)
        return errno;
    int error = file_write(copy, STATE_MARK, sizeof c, &c);
    error = sync_after(error ? error : move_pieces(&c, of->file, copy, false), copy);
    error = sync_after(error ? error : state_mark(of, copy, STATE_UNDO), copy);
    close(copy);
    return error;
}

/* If either file has been cut short since, the result must not be made to look sound. */
static bool are_whole(const contents *c, int file, int copy) {
    off_t bytes = STATE_MARK + sizeof *c;
    for (const piece *p = c->pieces; p < c->pieces + PIECES; p++)
        bytes += p->to - p->from;
    return lseek(copy, 0, SEEK_END) == bytes &&
           lseek(file, 0, SEEK_END) >= c->pieces[PIECES - 1].to;
}

int undo_apply(const partial_file *of) {
    contents c;
    const int copy = state_open(of, STATE_UNDO);
    if (copy < 0)
        return 0;
    int error = file_read(copy, STATE_MARK, sizeof c, &c);
    if (!error && are_whole(&c, of->file, copy)) {
        error = move_pieces(&c, of->file, copy, true);
        if (!error && (ftruncate(of->file, c.pieces[PIECES - 1].to) != 0 || fsync(of->file) != 0 ||
                       unlink(of->state) != 0))
            error = errno;
    }
    close(copy);
    return error;
}
