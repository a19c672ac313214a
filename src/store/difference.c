#include "store/difference.h"

#include <string.h>

#include "base/array.h"

enum { NAMED = 3, SHOWN = 50, LEAD = 12 }; /* settings; bytes of each, and before they part */

typedef struct {
    const char *text; /* NULL for none */
    int key, length;  /* bytes, up to the value and in all */
} setting;

/* A config has lines "key = value" and "set = name=value". */
static setting setting_at(const char *line) {
    const size_t skip = strncmp(line, "set = ", strlen("set = ")) == 0 ? strlen("set = ") : 0;
    const size_t length = strcspn(line, "\n");
    return (setting){line, (int)size_min(length, skip + strcspn(line + skip, "=") + 1),
                     (int)length};
}

static const char *after(setting s) {
    return s.text + s.length + (s.text[s.length] == '\n');
}

static setting find_setting(const char *config, setting like) {
    for (setting s = setting_at(config); *s.text; s = setting_at(after(s)))
        if (s.key == like.key && strncmp(s.text, like.text, (size_t)s.key) == 0)
            return s;
    return (setting){0};
}

/* A long one is shown where it parts from the other. */
static void spell_out(phrase *out, setting s, setting other) {
    phrase_add(out, "%s", *out->text ? ", " : "");
    if (!s.text) {
        phrase_add(out, "no %.*s", other.key - 1 - (other.text[other.key - 2] == ' '), other.text);
        return;
    }
    int same = s.key;
    while (same < s.length && same < other.length && s.text[same] == other.text[same])
        same++;
    const int from = s.length > SHOWN && same > s.key + 2 * LEAD ? same - LEAD : s.key;
    const bool cut = s.length - from > SHOWN;
    phrase_add(out, "%.*s%s%.*s%s", s.key, s.text, from > s.key ? " ..." : "",
               cut ? SHOWN : s.length - from, s.text + from, cut ? "..." : "");
}

typedef struct {
    phrase lists[2]; /* of the earlier run, and of this one */
    int named;
} difference;

/* `detail` picks the two settings that follow the sweep's size unless the user gives them. */
static void compare_configs(difference *d, const char *const configs[2], bool detail) {
    for (int side = 0; side < 2; side++)
        for (setting s = setting_at(configs[side]); *s.text; s = setting_at(after(s))) {
            const setting other = find_setting(configs[!side], s);
            const bool is_detail = strncmp(s.text, "poincare =", (size_t)s.key) == 0 ||
                                   strncmp(s.text, "trajectory =", (size_t)s.key) == 0;
            const bool told =
                other.text && (side == 1 || (s.length == other.length &&
                                             strncmp(s.text, other.text, (size_t)s.length) == 0));
            if (told || is_detail != detail || s.key < 2 || d->named++ >= NAMED)
                continue;
            spell_out(&d->lists[side], s, other);
            spell_out(&d->lists[!side], other, s);
        }
}

phrase difference_between(const char *earlier, const char *now) {
    const char *const configs[] = {earlier, now};
    difference d = {0};
    phrase out = {0};
    compare_configs(&d, configs, false);
    if (d.named == 0)
        compare_configs(&d, configs, true);
    if (d.named > 0)
        phrase_add(&out, "it has %s where this run has %s", d.lists[0].text, d.lists[1].text);
    else
        phrase_add(&out, "its axes are in another order");
    return out;
}
