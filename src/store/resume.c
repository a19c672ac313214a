#include "store/resume.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "store/checksums.h"
#include "store/difference.h"
#include "store/partial.h"
#include "store/reader.h"

/* An unreadable file may yet be mended by the run whose state lies beside it. */
static bool awaits_other_run(const char *path, const plan *p) {
    char *state = text_format("%s.state", path);
    state_header header;
    uint64_t stamp = 0;
    const bool waits = state && state_peek(state, &header) == 0 && header.kind != 0 &&
                       resume_stamp(p, &stamp) && header.stamp != stamp;
    free(state);
    return waits;
}

static leftover inspect_unreadable(const char *path, const plan *p, int fault, phrase *detail) {
    struct stat existing;
    if (fault) {
        phrase_add(detail, "%s", strerror(fault));
        return LEFT_UNKNOWN;
    }
    if (stat(path, &existing) != 0 || existing.st_size == 0)
        return LEFT_NOTHING;
    if (reader_is_of_other_version(path))
        phrase_add(detail, "it is from another version of duffing");
    else if (awaits_other_run(path, p))
        phrase_add(detail, "it has other settings");
    else
        return LEFT_DAMAGED;
    return LEFT_OTHER;
}

leftover resume_inspect(const char *path, const plan *p, phrase *detail) {
    failure ignored;
    reader *earlier = reader_open(path, &ignored);
    if (!earlier)
        return inspect_unreadable(path, p, errno, detail);
    char *config = plan_config(p);
    leftover found = LEFT_OTHER;
    if (strcmp(earlier->version, DUFFING_VERSION) != 0)
        phrase_add(detail, "it is from duffing %.30s, and this is " DUFFING_VERSION,
                   earlier->version);
    else if (earlier->lacks_datasets && !earlier->backend)
        phrase_add(detail, "it has other datasets than this run writes");
    else if (earlier->config_differs)
        found = LEFT_DAMAGED;
    else if (config && strcmp(earlier->config, config) == 0)
        found = earlier->backend ? LEFT_FINISHED : LEFT_UNFINISHED;
    else if (config)
        *detail = difference_between(earlier->config, config);
    free(config);
    reader_close(earlier);
    return found;
}

bool resume_stamp(const plan *p, uint64_t *stamp) {
    char *config = plan_config(p);
    if (!config)
        return false;
    *stamp = checksums_stamp(DUFFING_VERSION, config);
    free(config);
    return true;
}
