#include "plan/delaying.h"

#include "plan/wording.h"
#include "solve/ladder.h"

enum { SAMPLE = 257, ROOM_TO_REFINE = 4 };

bool plan_check_delays(const plan *p, failure *why) {
    const settings *s = p->settings;
    const struct {
        bool is_asked;
        const char *name;
    } lacking[] = {
        {s->follow, "follow"},
        {s->method != METHOD_AUTO && s->method - 1 != METHOD_RK4, "a --method other than rk4"},
        {s->precision == PRECISION_SINGLE, "--precision single"},
        {s->parameters[PARAMETER_NOISE].to > 0, "--noise"},
        {s->indicators != NULL, "--indicators"}};
    for (size_t i = 0; p->model.kind->delayed && i < COUNT_OF(lacking); i++)
        if (lacking[i].is_asked)
            return REFUSE(why, "%s is not supported for an equation with delays", lacking[i].name);
    return true;
}

/* A point between the samples that has a negative delay is flagged. */
bool plan_size_ring(plan *p, failure *why) {
    const size_t count = p->points < SAMPLE ? p->points : SAMPLE;
    for (size_t i = 0; p->model.kind->delayed && i < count; i++) {
        const size_t index = count > 1 ? (p->points - 1) * i / (count - 1) : 0;
        point sample;
        plan_point(p, index, &sample);
        const trial t = ladder_first(&p->spec, &sample);
        const phrase place = wording_place(p, index, ALL_AXES);
        if (isnan(t.forecast.delay))
            return REFUSE(why, "a delay is negative, or not finite%s%s", *place.text ? " at " : "",
                          place.text);
        p->spec.ring =
            (int)fmax(p->spec.ring, t.ring * (p->spec.steps == AUTOMATIC ? ROOM_TO_REFINE : 1));
    }
    return true;
}
