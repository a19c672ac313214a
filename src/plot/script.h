/* Leaves a figure's script and data beside its picture, to be edited and run by hand. */
#pragma once

#include "plot/gnuplot.h"

/* For a picture NAME.png they are NAME.gp, NAME.dat and, if it has cells, NAME.bin. */
bool script_save(gnuplot *g, const char *picture, const listener *to, failure *why);
