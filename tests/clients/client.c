/* A user of the installed library, for test_library.py. Each study is a config, and runs on a
 * thread of its own, under the environment's locale and an odd rounding mode.
 *
 *     client memory|file NAME,NAME,... CONFIG...   ->   a line for each study and name
 */
#include <duffing.h>
#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STUDIES = 4 };

typedef struct {
    duffing *d;
    const char *config;
    bool in_memory, disturbed;
    char half[8]; /* as this program's locale writes it */
    duffing_code outcome;
    pthread_t thread;
} study;

/* The library has functions of these names too. */
int tell(void) {
    abort();
}

int text_format(void) {
    abort();
}

static void check_own_settings(study *s) {
    char half[sizeof s->half];
    snprintf(half, sizeof half, "%.1f", 0.5);
    s->disturbed |= strcmp(half, s->half) != 0 || fegetround() != FE_UPWARD;
}

/* A config with "stop" in its name is interrupted. */
static int watch(void *user, double share) {
    (void)share;
    check_own_settings(user);
    return strstr(((study *)user)->config, "stop") != NULL;
}

static void *carry_out(void *own) {
    study *s = own;
    duffing_listen(s->d, NULL, watch, s);
    s->outcome = duffing_read_config(s->d, s->config);
    if (s->outcome == DUFFING_OK)
        s->outcome = s->in_memory ? duffing_run_in_memory(s->d) : duffing_run(s->d);
    check_own_settings(s);
    return NULL;
}

/* NAME, the shape and the bits of the values, between bars; or the code and the cause. */
static void print_result(duffing *d, const char *name) {
    const double *values = NULL;
    const size_t *shape = NULL;
    int rank = 0;
    const duffing_code outcome = duffing_result(d, name, &values, &rank, &shape);
    if (outcome != DUFFING_OK) {
        printf("error %d: %s\n", outcome, duffing_error(d));
        return;
    }
    size_t count = 1;
    printf("%s|", name);
    for (int i = 0; i < rank; count *= shape[i++])
        printf(" %zu", shape[i]);
    putchar('|');
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        printf(" %" PRIu64, bits);
    }
    putchar('\n');
}

static void report(const study *s, const char *names) {
    if (s->outcome != DUFFING_OK)
        printf("error %d: %s\n", s->outcome, duffing_error(s->d));
    char *copy = strdup(names), *rest = copy;
    while (rest)
        print_result(s->d, strsep(&rest, ","));
    free(copy);
}

int main(int count, char **words) {
    study studies[MAX_STUDIES] = {0};
    const int used = count - 3;
    bool disturbed = false;
    if (used < 1 || used > MAX_STUDIES || !setlocale(LC_ALL, "") || fesetround(FE_UPWARD) != 0)
        return EXIT_FAILURE;
    for (int i = 0; i < used; i++) {
        study *s = &studies[i];
        *s = (study){.d = duffing_create(), .config = words[3 + i], .in_memory = *words[1] == 'm'};
        snprintf(s->half, sizeof s->half, "%.1f", 0.5);
        if (pthread_create(&s->thread, NULL, carry_out, s) != 0)
            abort();
    }
    for (int i = 0; i < used; i++)
        pthread_join(studies[i].thread, NULL);
    for (int i = 0; i < used; i++) {
        report(&studies[i], words[2]);
        disturbed |= studies[i].disturbed;
        duffing_destroy(studies[i].d);
    }
    return disturbed ? EXIT_FAILURE : EXIT_SUCCESS;
}
