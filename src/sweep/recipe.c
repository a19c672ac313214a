#include "sweep/recipe.h"

#include <math.h>

#include "base/portable.h"
#include "sweep/model.h"

/* Evenly spaced in the logarithm, as far as whole periods allow. */
static void history_periods(const recipe *r, int *periods) {
    for (int i = 0; i < r->history; i++) {
        const double ideal = round(same_exp(same_log(r->periods) * (i + 1) / r->history));
        const int earliest = i == 0 ? 1 : periods[i - 1] + 1;
        const int latest = r->periods - (r->history - 1 - i);
        periods[i] = (int)fmin(fmax(ideal, earliest), latest);
    }
}

void recipe_marks(const recipe *r, mark_list *marks) {
    int history[MAX_HISTORY];
    history_periods(r, history);
    marks->batches = r->periods < MAX_BATCHES ? r->periods : MAX_BATCHES;
    marks->period[0] = r->transient;
    marks->count = 1;
    for (int h = 0, b = 0; b < marks->batches; marks->count++) {
        const int batch_end = (int)((long long)r->periods * (b + 1) / marks->batches);
        const int next = h < r->history && history[h] < batch_end ? history[h] : batch_end;
        marks->period[marks->count] = r->transient + next;
        if (h < r->history && history[h] == next)
            marks->history[h++] = marks->count;
        if (batch_end == next)
            marks->batch_end[b++] = marks->count;
    }
}

int recipe_samples(int steps) {
    int samples = MAX_SAMPLES;
    while (steps != AUTOMATIC && steps % samples != 0)
        samples--;
    return samples;
}

recipe recipe_onward(const recipe *r, int periods) {
    return (recipe){.model = r->model,
                    .forcing = r->forcing,
                    .method = r->method,
                    .precision = r->precision,
                    .periods = periods,
                    .time = r->time / r->periods * periods,
                    .steps = r->steps,
                    .history = 1,
                    .samples = r->samples,
                    .seed = r->seed,
                    .trusted = true};
}

double recipe_period(const recipe *r, const point *p) {
    return r->model->flow ? r->time / r->periods : FULL_TURN / p->value[PARAMETER_OMEGA];
}
