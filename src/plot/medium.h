/* A format at a size: what gnuplot draws on. */
#pragma once

#include "base/text.h"

enum { USUAL_WIDTH = 1200, USUAL_HEIGHT = 800, PIXELS_PER_INCH = 200 };

typedef struct {
    const char *extension;
    const char *ending; /* of a whole picture */
    double type_size;   /* in gnuplot's points */
    double line_width;
    double point_size;    /* makes the marks alike in all formats */
    size_t columns, rows; /* of cells, that a panel of the full size can show */
    bool text;
    double wide, tall; /* the page beside its type, as against the usual page */
    phrase terminal;
} medium;

/* Of FORMAT_PNG, ... The size is in pixels, and leaves text as it is. */
medium medium_make(int format, double width, double height);
