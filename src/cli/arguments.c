/* Flags are --name VALUE or --name=VALUE. They cannot be abbreviated, so that a script which works
 * today is not made ambiguous by a later option. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "store/verify.h"

bool next_argument(argument_list *list, argument *out) {
    if (!list->only_files && *list->words && strcmp(*list->words, "--") == 0)
        list->only_files = true, list->words++;
    const char *word = *list->words;
    if (!word)
        return false;
    list->words++;
    *out = (argument){.dashes = "", .value = word};
    const char *name = word + strspn(word, "-");
    const bool is_file = name == word + 1 && strchr(name, '.') && !strchr(name, '=');
    if (list->only_files || is_file || name == word || !*name || *name == '=')
        return true;
    const size_t length = strcspn(name, "=");
    snprintf(out->name, sizeof out->name, "%.*s", (int)length, name);
    out->dashes = name == word + 1 ? "-" : "--";
    out->value = name[length] ? name + length + 1 : NULL;
    if (!out->value && list->takes_value(out->name)) {
        /* A negative number is a value, but the next flag is not. */
        const bool given = *list->words && strncmp(*list->words, "--", 2) != 0;
        const option *o = option_find(out->name); /* to a caption, "" is a value of its own */
        out->value = given ? *list->words++ : o && option_is_caption(o) ? NULL : "";
    }
    return true;
}

bool argument_is_whole(const argument *a, failure *why) {
    const option *o = option_find(a->name);
    return a->value || !o || o->kind == OPTION_SWITCH ||
           REFUSE(why, "--%s: the value is missing; write \"\" for none", a->name);
}

bool argument_apply(const argument *a, settings *s, failure *why) {
    if (!argument_is_whole(a, why))
        return false;
    return settings_set(s, option_find(a->name), a->value ? a->value : "yes", why) ||
           FAIL_AT(why, "--%s %.100s: ", a->name, a->value ? a->value : "");
}

static bool view_takes_value(const char *name) {
    const option *o = option_find(name);
    return strcmp(name, "at") == 0 || (o && o->kind != OPTION_SWITCH);
}

static void offer_partial(const char *path, failure *why) {
    char *partial = text_format("%s.partial", path);
    if (partial && access(path, F_OK) != 0 && access(partial, F_OK) == 0)
        (void)FAIL(why, "there is no %s yet, as its run is unfinished; %s has the work so far",
                   path, partial);
    free(partial);
}

static bool open_file(view *v, const char *path, char **words, bool several, failure *why) {
    const listener terminal = {.message = print_message};
    reader *file = reader_open(path, why);
    argument a;
    if (!file) {
        offer_partial(path, why);
        return false;
    }
    selection *at = &v->at[v->count];
    v->files[v->count++] = file;
    for (argument_list list = {words, view_takes_value, false}; next_argument(&list, &a);)
        if (strcmp(a.name, "at") == 0 &&
            !selection_narrow(at, &file->plan, a.value, &terminal, why))
            return several && FAIL_AT(why, "%s: ", path);
    return true;
}

bool view_open(view *v, const char *command, size_t most_files, char **words,
               bool (*flag)(void *user, const argument *a, failure *why), void *user,
               failure *why) {
    const char *paths[MOST_PLOTTED_FILES];
    size_t count = 0;
    argument a;
    *v = (view){0};
    for (argument_list list = {words, view_takes_value, false}; next_argument(&list, &a);) {
        const bool is_file = !*a.name && a.value;
        if (is_file && count == 1 && most_files == 1)
            return REFUSE(why, "%s takes one file, but has both %s and %s", command, *paths,
                          a.value);
        if (is_file && count == most_files)
            return REFUSE(why, "%s takes at most %zu files", command, most_files);
        if (is_file)
            paths[count++] = a.value;
        else if (strcmp(a.name, "at") != 0 && !flag(user, &a, why))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!open_file(v, paths[i], words, count > 1, why))
            return false;
    return count > 0 || REFUSE(why, "%s needs a result file, as in duffing %s output/omega.h5",
                               command, command);
}

/* What differs from its checksums may be a user's own edit, and so is still shown. */
int view_close(view *v, bool ok, failure *why) {
    for (size_t i = 0; i < v->count; i++) {
        ok = ok && verify_and_warn(v->files[i], &(listener){.message = print_message}, why);
        reader_close(v->files[i]);
    }
    return ok ? EXIT_DONE : complain(why);
}
