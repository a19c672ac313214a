#include "plot/script.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"

static bool is_used(FILE *stream) {
    return fseek(stream, 0, SEEK_END) == 0 && ftell(stream) > 0;
}

static void say_file(canvas *c, const char *before, const char *stem, const char *extension) {
    canvas_say(c, "%s here.\"", before);
    canvas_say_bytes(c, path_name(stem));
    canvas_say(c, ".%s\"\n", extension);
}

/* The ./ keeps gnuplot from taking a name that starts with < or | for a command. */
static void write_opening(FILE *out, gnuplot *g, const char *stem) {
    canvas c = {.medium = g->canvas.medium, .script = out};
    canvas_say(&c, "# Run gnuplot on this file. Its data and its picture lie beside it.\n"
                   "n = strlen(ARG0); while (n > 0 && ARG0[n:n] ne '/') { n = n - 1 }\n"
                   "here = (ARG0[1:1] eq '/' ? '' : './').(n > 0 ? ARG0[1:n] : '')\n");
    if (is_used(g->streams[STREAM_DATA]))
        say_file(&c, "data =", stem, "dat");
    if (is_used(g->streams[STREAM_CELLS]))
        say_file(&c, "cells =", stem, "bin");
    say_file(&c, "set output", stem, c.medium->extension);
}

static bool save_data(FILE *stream, const char *stem, const char *extension, failure *why) {
    if (!is_used(stream))
        return true;
    char *path = allocated(text_format("%s.%s", stem, extension), why);
    const bool ok = path && gnuplot_save("", stream, 0, path, why);
    free(path);
    return ok;
}

static bool save_all(gnuplot *g, const char *stem, const char *path, failure *why) {
    char *opening = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&opening, &length);
    if (out)
        write_opening(out, g, stem);
    const bool ok = ((out && fclose(out) == 0) || NO_MEMORY(why)) &&
                    save_data(g->streams[STREAM_DATA], stem, "dat", why) &&
                    save_data(g->streams[STREAM_CELLS], stem, "bin", why) &&
                    gnuplot_save(opening, g->streams[STREAM_SCRIPT], g->opening_bytes, path, why);
    free(opening);
    return ok;
}

bool script_save(gnuplot *g, const char *picture, const listener *to, failure *why) {
    char *stem = strndup(picture, (size_t)(strrchr(picture, '.') - picture));
    char *path = allocated(stem ? text_format("%s.gp", stem) : NULL, why);
    const bool ok = path && save_all(g, stem, path, why);
    if (ok)
        tell(to, DUFFING_PLAN, "%-11s %s", "script", path);
    free(path);
    free(stem);
    return ok;
}
