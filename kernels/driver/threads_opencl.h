/* The words of warp.h in OpenCL, where a warp is a work-group. */
#ifndef DUFFING_KERNELS_DRIVER_THREADS_OPENCL_H
#define DUFFING_KERNELS_DRIVER_THREADS_OPENCL_H

/* An argument may hold no pointers, so a job comes as plain words, with its buffers beside it. */
typedef struct {
    unsigned words[sizeof(job) / sizeof(unsigned)];
} job_words;

FN job job_of(const job_words *given) {
    union {
        job_words plain;
        job whole;
    } same = {*given};
    return same.whole;
}

#if defined(LOCAL_MEMORY)
#define OWN_JOB(whole)                                                                             \
    __local scalar exchange[GROUP];                                                                \
    __local ROOM_ENTRY room[ROOM_ENTRIES];                                                         \
    local_job own = {whole, exchange, room};                                                       \
    job *j = &own.j
#else
#define OWN_JOB(whole) job own = whole, *j = &own
#endif

#define KERNEL(blocks, name, call)                                                                 \
    __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name(                    \
        job_words given, __global void *data, __global const job_group *all_groups,                \
        __global const void *tables, __global const int *marks, __global void *jacobians,          \
        __global const int *points, long first, long stride, int count, int groups) {              \
        OWN_JOB(job_of(&given));                                                                   \
        j->data = data, j->groups = all_groups, j->tables = tables, j->marks = marks;              \
        const job_slice part = {first, count, jacobians, stride, points}, *slice = &part;          \
        call;                                                                                      \
    }

FN int own_warp(void) {
    return (int)get_group_id(0);
}

FN int own_lane(void) {
    return (int)get_local_id(0);
}

FN int own_row(void) {
    return (int)get_group_id(1);
}

#if defined(LOCAL_MEMORY)
FN real from_lane(const job *j, real value, int lane) {
    __local scalar *exchange = ((const local_job *)j)->exchange;
    exchange[own_lane()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = exchange[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

#define STAGES_TABLES 1
enum { WARPS_IN_BLOCK = 1 };
#define warp_in_block() 0
#define ROOM(j, room) __local wave_entry *room = ((const local_job *)j)->room
#define staged_table(entries, stride)                                                              \
    { 0, stride, entries, 1 }
#else
#define from_lane(j, value, lane) (value) /* the host then pairs no lanes */
#define STAGES_TABLES 0
#endif

#endif
