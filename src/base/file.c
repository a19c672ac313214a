#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/text.h"

int file_read(int file, off_t offset, size_t bytes, void *to) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = pread(file, (char *)to + done, bytes - done, offset + (off_t)done);
        if (got < 0 && errno != EINTR)
            return errno;
        if (got == 0) {
            memset((char *)to + done, 0, bytes - done);
            break;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

int file_write(int file, off_t offset, size_t bytes, const void *from) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t written =
            pwrite(file, (const char *)from + done, bytes - done, offset + (off_t)done);
        if (written == 0 || (written < 0 && errno != EINTR))
            return written == 0 ? EIO : errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

int file_copy(int from, int to) {
    ssize_t sent = 1;
    while (sent > 0 || (sent < 0 && errno == EINTR))
        sent = sendfile(to, from, NULL, 1 << 30);
    return sent < 0 ? errno : 0;
}

bool file_is_fault(int error) {
    static const int faults[] = {EIO,    ENOMEM,    EMFILE,   ENFILE,     EACCES,
                                 ESTALE, ETIMEDOUT, ENOTCONN, EWOULDBLOCK};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (error == faults[i])
            return true;
    return false;
}
