#include <stdlib.h>

#include "report/report.h"
#include "report/survey.h"

static bool is_column(const reader *file, dataset_id id) {
    return plan_yields(&file->plan, id) && dataset_is_brief(id);
}

static void print_suffix(const model *m, extent_id e, size_t i, FILE *out) {
    if (e == EXTENT_EXPONENT)
        fprintf(out, "_%zu", i);
    else if (e != EXTENT_NONE)
        fprintf(out, "_%s", m->variables[i]);
}

static void print_header(const reader *file, FILE *out) {
    const plan *p = &file->plan;
    const char *comma = "";
    for (const axis *a = p->axes; a < p->axes + p->rank; a++, comma = ",")
        fprintf(out, "%s%s", comma, a->name);
    for (dataset_id id = 0; id < POINT_DATASETS; id++) {
        const size_t inner = extent_size(&p->recipe, datasets[id].extents[1]);
        for (size_t k = 0; is_column(file, id) && k < reader_width(file, id); k++, comma = ",") {
            fprintf(out, "%s%s", comma, datasets[id].name);
            print_suffix(&p->model, datasets[id].extents[0], k / inner, out);
            print_suffix(&p->model, datasets[id].extents[1], k % inner, out);
        }
    }
    fputc('\n', out);
}

static void print_cell(const char *comma, const char *const *flags, double x, FILE *out) {
    fputs(comma, out);
    fputs(flags ? flags[(int)x] : text_number(x).text, out);
}

static void print_row(const scan *s, size_t i, double *const *columns, FILE *out) {
    const plan *p = &s->file->plan;
    const size_t index = scan_index(s, i);
    const char *comma = "";
    for (const axis *a = p->axes; a < p->axes + p->rank; a++, comma = ",")
        print_cell(comma, axis_scale(p, a).flags, plan_axis_value(p, a, axis_index(a, index)), out);
    for (dataset_id id = 0; id < POINT_DATASETS; id++) {
        const size_t width = columns[id] ? reader_width(s->file, id) : 0;
        for (size_t k = 0; k < width; k++, comma = ",")
            print_cell(comma, datasets[id].flags, columns[id][i * width + k], out);
    }
    fputc('\n', out);
}

bool report_csv(const reader *file, const selection *at, FILE *out, failure *why) {
    double *columns[POINT_DATASETS] = {NULL};
    bool ok = true;
    for (dataset_id id = 0; ok && id < POINT_DATASETS; id++)
        if (is_column(file, id)) {
            columns[id] = malloc(SCAN_BATCH * reader_width(file, id) * sizeof(double));
            ok = columns[id] || NO_MEMORY(why);
        }
    if (ok)
        print_header(file, out);
    for (scan s = {.file = file, .at = *at}; ok && !ferror(out) && scan_next(&s);) {
        for (dataset_id id = 0; ok && id < POINT_DATASETS; id++)
            ok = !columns[id] || scan_read(&s, id, columns[id], why);
        for (size_t i = 0; ok && i < s.count; i++)
            print_row(&s, i, columns, out);
    }
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        free(columns[id]);
    return ok;
}
