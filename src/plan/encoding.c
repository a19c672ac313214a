#include "plan/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

enum { MOST_GROWTH = 3 }; /* bytes of UTF-8 for one byte of any other encoding */

/* NULL for one in single bytes. Without a mark, the zero half of ASCII gives UTF-16 away. */
static const char *wide_encoding(const char *bytes, size_t size) {
    static const struct {
        const char *mark;
        size_t size;
        const char *name;
    } marks[] = {{"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= marks[i].size && memcmp(bytes, marks[i].mark, marks[i].size) == 0)
            return marks[i].name;
    size_t zeros[2] = {0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += bytes[i] == '\0';
    if (zeros[0] + zeros[1] <= size / 16)
        return NULL;
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

static bool convert(const char *encoding, const char *bytes, size_t size, char *text,
                    size_t *length) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *from = (char *)bytes, *to = text;
    size_t room = size * MOST_GROWTH;
    const bool ok = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    *length = (size_t)(to - text);
    return ok;
}

static bool tidy_lines(char *text, size_t length, const char *origin, failure *why) {
    int line = 1;
    char *to = text;
    text[length] = '\0';
    for (const char *c = text; c < text + length; c++) {
        if ((unsigned char)*c < ' ' && (*c < '\t' || *c > '\r'))
            return REFUSE(why, "%s:%d: this is not plain text: it holds the control character %d",
                          origin, line, *c);
        if (*c != '\r' || c[1] != '\n') {
            *to = (char)(*c == '\r' ? '\n' : *c);
            line += *to++ == '\n';
        }
    }
    *to = '\0';
    return true;
}

char *encoding_decode(const char *bytes, size_t size, const char *origin, failure *why) {
    const char *wide = wide_encoding(bytes, size);
    char *text = allocated(malloc(size * MOST_GROWTH + 1), why);
    size_t length = 0;
    if (!text)
        return NULL;
    const bool decoded = wide ? convert(wide, bytes, size, text, &length)
                              : convert("UTF-8", bytes, size, text, &length) ||
                                    convert("WINDOWS-1252", bytes, size, text, &length) ||
                                    convert("ISO-8859-1", bytes, size, text, &length);
    if ((decoded ||
         REFUSE(why, "%s is cut short or is not plain text; save it as UTF-8", origin)) &&
        tidy_lines(text, length, origin, why))
        return text;
    free(text);
    return NULL;
}

typedef struct {
    char *bytes;
    size_t size, room;
} buffer;

/* Until the file ends, or the buffer holds more than `most` bytes. */
static bool read_on(FILE *file, buffer *b, size_t most) {
    enum { PIECE = 65536 };
    while (b->size <= most && !feof(file) && !ferror(file)) {
        if (!ARRAY_RESERVE(b->bytes, b->room, b->size + PIECE))
            return false;
        b->size += fread(b->bytes + b->size, 1, PIECE, file);
    }
    return b->bytes && !ferror(file);
}

char *encoding_read(const char *path, const char *what, size_t most, failure *why) {
    return encoding_read_within(path, what, (size_limit){.most = most}, why);
}

char *encoding_read_within(const char *path, const char *what, size_limit limit, failure *why) {
    static const char hdf5_signature[] = "\x89HDF";
    FILE *file = fopen(path, "re");
    buffer b = {0};
    size_t most = limit.most;
    bool ok = file && read_on(file, &b, most);
    if (ok && limit.sign && memmem(b.bytes, b.size, limit.sign, strlen(limit.sign)))
        ok = read_on(file, &b, most = limit.more);
    char *bytes = b.bytes, *text = NULL;
    const size_t size = b.size;
    if (!ok)
        (void)REFUSE(why, "cannot read the %s %s: %s", what, path, strerror(errno));
    else if (size >= strlen(hdf5_signature) &&
             strncmp(bytes, hdf5_signature, strlen(hdf5_signature)) == 0)
        (void)REFUSE(why, "%s is a result file, not a %s; use duffing show or duffing plot", path,
                     what);
    else if (size > most)
        (void)REFUSE(why, "%s is over a %s's limit of %s", path, what,
                     text_bytes((double)most).text);
    else
        text = encoding_decode(bytes, size, path, why);
    free(bytes);
    if (file)
        fclose(file);
    return text;
}
