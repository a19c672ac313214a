/* A sweep without HDF5, so that a cross compiler can link it.
 *
 *     bare solve  --NAME VALUE ...    prints each column's numbers, to the bit
 *     bare cpu    --NAME VALUE ...    prints the source that the C compiler would be given
 *     bare opencl --NAME VALUE ...    prints the source that OpenCL would be given
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/opencl/program.h"
#include "plan/plan.h"
#include "solve/solver.h"
#include "study/devices.h"

static void print_columns(const results *found, size_t points) {
    for (column_id id = 0; id < found->columns->count; id++) {
        const column *c = &found->columns->at[id];
        if (!found->data[id] || !*c->name)
            continue;
        printf("%s ", c->name);
        for (size_t i = 0; i < points * c->bytes; i++)
            printf("%02x", ((const unsigned char *)found->data[id])[i]);
        putchar('\n');
    }
}

static bool solve(const plan *p, failure *why) {
    solver s = {.backend = cpu_open(1, why), .monitor = monitor_create()};
    const point_list points = points_create(&p->model, p->points);
    results found = {0};
    bool ok = s.backend && allocated(s.monitor, why) && allocated(points.first, why) &&
              results_create(&found, &p->spec, p->points, why);
    for (size_t i = 0; ok && i < p->points; i++)
        plan_point_after(p, i, NULL, points_at(points, i));
    ok = ok && solver_run(&s, &p->spec, points, p->points, &found, why);
    if (ok) {
        fprintf(stderr, "%s\n", s.backend->name);
        print_columns(&found, p->points);
    }
    results_free(&found);
    free(points.first);
    solver_free(&s);
    monitor_destroy(s.monitor);
    if (s.backend)
        s.backend->close(s.backend);
    return ok;
}

static kernel_order order_of(const plan *p) {
    return workload_of(p).kernels;
}

static bool print_for_cpu(const plan *p, failure *why) {
    const kernel_order order = order_of(p);
    char *source = allocated(source_text(&order, "scalar", "cpu", "#define ENTRY typed\n"), why);
    const bool ok = source && puts(source) >= 0;
    free(source);
    return ok;
}

static bool print_for_opencl(const plan *p, failure *why) {
    const kernel_order order = order_of(p);
    char *source = allocated(source_text(&order, "opencl", "gpu", OPENCL_PROLOGUE), why);
    char *whole = source ? allocated(program_flatten(source), why) : NULL;
    const bool ok = whole && puts(whole) >= 0;
    free(whole);
    free(source);
    return ok;
}

int main(int count, char **words) {
    settings s;
    plan p = {0};
    failure why = {.message = "wrong usage"};
    bool ok = count >= 2 && count % 2 == 0;
    settings_init(&s);
    for (int i = 2; ok && i < count; i += 2)
        ok = settings_set(&s, option_find(words[i] + strlen("--")), words[i + 1], &why);
    ok = ok && plan_make(&p, &s, &why) &&
         (strcmp(words[1], "solve") == 0 ? solve
          : strcmp(words[1], "cpu") == 0 ? print_for_cpu
                                         : print_for_opencl)(&p, &why);
    if (!ok)
        fprintf(stderr, "%s\n", why.message);
    plan_free(&p);
    settings_free(&s);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
