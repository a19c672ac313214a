/* What the benchmark has measured: rows of numbers, which fall into tables. */
#pragma once

#include <stdio.h>

#include "base/failure.h"

typedef enum {
    TABLE_STAGES,
    TABLE_MODES,
    TABLE_THREADS,
    TABLE_SIZES,
    TABLE_CROSSOVER,
    TABLE_MATMUL,
    TABLE_WORKLOADS,
    TABLE_OPENCL,
    TABLE_COUNT
} table_id;

typedef enum {
    FIELD_THREADS,
    FIELD_N,
    FIELD_POINTS,
    FIELD_PERIODS,
    FIELD_SECONDS,
    FIELD_WITH_TRANSFERS,
    FIELD_WITH_START_UP,
    FIELD_STEP_RATE,
    FIELD_GIGABYTES,
    FIELD_GIGAFLOPS,
    FIELD_SPEED_UP,
    FIELD_EFFICIENCY,
    FIELD_PEAK,
    FIELD_OF_PEAK,
    FIELD_OF_COPY,
    FIELD_POINT_RATE,
    FIELD_COUNT
} field_id;

/* DEVICE_GPU is that of CUDA. */
typedef enum { DEVICE_CPU, DEVICE_GPU, DEVICE_OPENCL, DEVICE_COUNT } device_id;

extern const char *const device_names[DEVICE_COUNT];

typedef struct {
    table_id table;
    device_id device;
    const char *stage;
    double value[FIELD_COUNT]; /* 0 where a column does not apply */
} sheet_row;

typedef struct {
    char hardware[DEVICE_COUNT][160]; /* empty for a device that takes no part */
    sheet_row *rows;
    size_t count, room;
} sheet;

bool sheet_add(sheet *s, sheet_row row, failure *why);
void sheet_free(sheet *s);

/* Moves `row` on to the table's next, or from NULL to its first. False at the end. */
bool sheet_next(const sheet *s, table_id table, const sheet_row **row);

/* NULL for an empty table. */
const sheet_row *sheet_first(const sheet *s, table_id table);

/* Prints nothing for an empty table. */
void sheet_print_table(const sheet *s, table_id table, FILE *out);
void sheet_print_csv(const sheet *s, FILE *out);
