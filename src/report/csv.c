#include "report/report.h"
#include "report/scan.h"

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

static void print_row(const scan *s, size_t i, FILE *out) {
    const plan *p = &s->file->plan;
    const size_t index = scan_index(s, i);
    const char *comma = "";
    for (const axis *a = p->axes; a < p->axes + p->rank; a++, comma = ",")
        print_cell(comma, axis_scale(p, a).flags, plan_axis_value(p, a, axis_index(a, index)), out);
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        for (size_t k = 0; k < s->width[id]; k++, comma = ",")
            print_cell(comma, datasets[id].flags, scan_value(s, id, i, k), out);
    fputc('\n', out);
}

static bool print_batch(void *out, const scan *s) {
    for (size_t i = 0; i < s->count; i++)
        print_row(s, i, out);
    return !ferror(out);
}

bool report_csv(const reader *file, const selection *at, FILE *out, failure *why) {
    unsigned columns = 0;
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        columns |= is_column(file, id) ? SCAN_OF(id) : 0;
    print_header(file, out);
    return scan_file(file, at, columns, print_batch, out, why);
}
