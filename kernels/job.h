/* What the host hands to the kernels. Plain data, the same for every target.
 *
 * Points are packed into groups: one vector on the CPU, one warp on the GPU. The points of a group
 * share their steps per period. Each group owns a block of rows, and a row holds one number for
 * each of its points, so every load and store of a row is one contiguous access.
 *
 * A period is one of the forcing. An equation without one, a flow, is cut into equal segments that
 * stand in for periods, and its sections are where it crosses a surface. */
#ifndef DUFFING_KERNELS_JOB_H
#define DUFFING_KERNELS_JOB_H

enum {
    MAX_PERIOD = 64, /* the longest cycle that is recognised, in sections */
    MAX_DIM = 16,
    MAX_COEFFICIENTS = 512,
    START_BLOCKS = 16 /* Philox blocks kept for a member's start; its noise comes after them */
};

/* What a kernel carries beside the orbit. Each combination is compiled separately. */
enum { WITH_TWIN = 1, WITH_JACOBIAN = 2, WITH_NOISE = 4 };

enum { FEATURE_SETS = 8 };

/* On the GPU. With more variables than this, each column of the Jacobian has its own thread. */
enum { WARP = 32, BLOCK_THREADS = 128, LARGEST_DIM_IN_ONE_THREAD = 4 };

/* The built-in equation's coefficients: the force is by_sin sin(omega t) + by_cos cos(omega t). */
enum { COEF_DELTA, COEF_ALPHA, COEF_BETA, COEF_BY_SIN, COEF_BY_COS, COEF_COUNT };
enum { WAVE_SIN, WAVE_COS };

/* A model that reads the time itself finds these among its coefficients, and a wave that rises
 * from 0 to 1 over each period: t = origin + period x wave. */
enum { COEF_ORIGIN, COEF_PERIOD, TIME_COEFFICIENTS };

/* A table holds one wave at each step's nodes, of which the last is the step's end. It runs from
 * step -1 to step N. Each wave has two, one after the other: the second is for steps of twice the
 * length, and serves the probes. */
enum { TABLE_MARGIN = 2, TABLES_PER_WAVE = 2 };

typedef struct {
    int steps; /* in one period */
    int table; /* where step 0 of its first table lies in job.tables */
} job_group;

/* The first row of each quantity in a group's block. n is the number of state variables. */
typedef struct {
    /* Read from the host. */
    int step;         /* h */
    int early_step;   /* a flow's h during the transient */
    int scale;        /* a size below which the orbit counts as being at the origin */
    int noise;        /* D */
    int member;       /* its bits select the random stream */
    int coefficients; /* the model's */
    int state;        /* n rows, written back too */
    int inputs_end;
    /* Written back to the host. */
    int error;         /* largest local error seen by the probes */
    int size;          /* largest |state| seen by the probes */
    int stiffness_max; /* largest squared rate of the linearised flow, times h^2 */
    int stiffness_sum; /* sum over the probes of its cube, times the windows each stands for */
    int trace_sum;     /* the same sum of the Jacobian's trace */
    int probe_weight;  /* sum of those windows */
    int amplitude;
    int speed; /* largest |rate| at the end, times h */
    int period;
    int twin_growth; /* natural log, since the end of the transient */
    int growth;      /* n rows: the same for each basis vector */
    int marks;       /* one row for each mark: the largest growth up to there */
    int monodromy;   /* n x n rows */
    int closing;     /* the rows from here to closing_end stay unused until the last periods */
    int trajectory;  /* n rows for each sample, oldest first */
    int sections;    /* n rows for each section, newest first */
    int outputs_end; /* lies within the sections: the host takes only those it keeps */
    /* Known to the kernels alone. */
    int ring;  /* n + 2 rows for each of the last crossings: the state, step and period before it */
    int cycle; /* n x n rows for each of the last periods, newest first: its Jacobian */
    int closing_end;
    int twin;
    int twin_doublings;
    int twin_origin;
    int peak;           /* 3 rows */
    int crossings;      /* how many a flow has made, less whole rings after the first */
    int late_crossings; /* and how many within the closing periods */
    int echo;           /* n rows: the state as it was before this slice */
    int basis;
    int doublings;
    int origin;
    int count;
} job_rows;

typedef struct {
    void *data; /* [group][row][point] */
    const job_group *groups;
    const void *tables;
    const int *marks; /* rising periods at which growth is noted; the first ends the transient */
    unsigned long long seed;
    int features;
    int window; /* steps between renormalisations; a window never straddles a period */
    int angles; /* bit i is set if variable i counts modulo 2 pi */
    int transient;
    int periods; /* the transient included */
    int mark_count;
    int closing;    /* the amplitude is taken over this many last periods */
    int watched;    /* and a flow's crossings over this many, which is no fewer */
    int sections;   /* how many of the last sections are kept */
    int cycle;      /* how many of the last periods' Jacobians are kept for the monodromy */
    int trajectory; /* the orbit is sampled over this many last periods */
    int samples;    /* in each of them; divides the steps */
    job_rows row;
} job;

/* The windows that one call covers, and where their Jacobians pass from the integrator to the
 * matmul: element e of window w of point i lies at [((w - first) n^2 + e) stride + i]. */
typedef struct {
    long long first;
    int count;
    void *jacobians;
    long long stride;
} job_slice;

/* What the CPU calls. run_slice takes in_flight(features) groups if `wide`, and otherwise one. */
typedef struct {
    int (*in_flight)(int features);
    void (*start)(const job *j, int group);
    void (*run_slice)(const job *j, int group, int wide, const job_slice *slice);
    void (*finish)(const job *j, int group);
} cpu_kernels;

#endif
