#include "plot/plot.h"

bool plot_find_gnuplot(failure *why) {
    return FAIL(why, "plots are not written yet");
}

bool plot_file(const reader *file, const plot_request *request, failure *why) {
    (void)file, (void)request;
    return plot_find_gnuplot(why);
}
