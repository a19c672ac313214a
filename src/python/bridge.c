/* The calls that are over at once. */
#include "python/bridge.h"

#include <stdlib.h>

#include "base/conventions.h"
#include "cli/cli.h"

arrays *bridge_open(const char *path, failure *why) {
    const conventions theirs = conventions_put_aside();
    arrays *all = arrays_open(path, why);
    const bool ok = all && arrays_load_small(all, why);
    arrays_close(ok ? NULL : all);
    conventions_restore(&theirs);
    return ok ? all : NULL;
}

void bridge_close(arrays *all) {
    arrays_close(all);
}

bool bridge_read(const array_box *box, double *values, failure *why) {
    const conventions theirs = conventions_put_aside();
    const bool ok = arrays_read_box(box, values, why);
    conventions_restore(&theirs);
    return ok;
}

void bridge_summarise(const arrays *all, arrays_summary *out) {
    *out = arrays_summarise(all);
}

double *bridge_take(arrays *all, size_t i, array_info *out) {
    *out = arrays_describe(all, i);
    return arrays_take(all, i);
}

void bridge_free(void *values) {
    free(values);
}

const char *bridge_version(void) {
    return DUFFING_VERSION;
}

int bridge_command(char **words) {
    setlocale(LC_ALL, "C"); /* as a program of C has it */
    return cli_main(words, NULL);
}
