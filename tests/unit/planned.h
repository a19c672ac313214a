/* A plan made from config text: the one place where tests touch the settings. */
#pragma once

#include "check.h"
#include "plan/config.h"
#include "plan/plan.h"

/* The plan lasts until the next call. */
static inline const plan *planned(const char *config) {
    static settings s;
    static plan p;
    failure why;
    plan_free(&p);
    settings_free(&s);
    settings_init(&s);
    if (!config_parse(&s, config, "config", &why) || !plan_make(&p, &s, &why))
        fail_msg("%s", why.message);
    return &p;
}
