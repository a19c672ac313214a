/* What the host hands to the kernels. Plain data, the same for every target.
 *
 * Points are packed into groups: one vector on the CPU, one warp on the GPU. The points of a group
 * share their steps per period. Each group owns a block of rows, and a row holds one number for
 * each of its points, so every load and store of a row is one contiguous access. */
#ifndef DUFFING_KERNELS_JOB_H
#define DUFFING_KERNELS_JOB_H

enum {
    /* Steps from one renormalisation to the next. A resolved step stretches by at most e^0.25, so
     * a window cannot take the twin out of the linear range. Windows never straddle a period. */
    WINDOW = 64,
    MAX_PERIOD = 64, /* the longest cycle that is recognised, in forcing periods */
    MAX_DIM = 16,
    START_BLOCKS = 16 /* Philox blocks kept for a member's start; its noise comes after them */
};

/* What a kernel carries beside the orbit. Each combination is compiled separately. */
enum { WITH_TWIN = 1, WITH_JACOBIAN = 2, WITH_NOISE = 4, WITH_PEAK = 8 };

/* Those that a job can ask for. The kernels add WITH_PEAK themselves, over the closing periods. */
enum { FEATURE_SETS = 8 };
#define EACH_FEATURE_SET(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

/* The built-in equation's coefficients: the force is by_sin sin(omega t) + by_cos cos(omega t). */
enum { COEF_DELTA, COEF_ALPHA, COEF_BETA, COEF_BY_SIN, COEF_BY_COS, COEF_COUNT };

/* One tabulated wave over one step. A table of N steps runs from entry -1, whose `end` is the value
 * at t = 0, to entry N; the next wave's table follows it. */
typedef struct __attribute__((aligned(16))) {
    double mid, end;
} wave_entry;

enum { WAVE_SIN, WAVE_COS, WAVE_COUNT, WAVE_MARGIN = 2 };

typedef struct {
    int steps; /* in one forcing period */
    int table; /* where entry 0 of its first wave lies in job.tables */
} job_group;

/* The first row of each quantity in a group's block. n is the number of state variables. */
typedef struct {
    /* Read from the host. */
    int step;         /* h */
    int scale;        /* a size below which the orbit counts as being at the origin */
    int kick;         /* sqrt(D h), the deviation of each of a step's two kicks */
    int member;       /* selects the random stream */
    int coefficients; /* the model's */
    int state;        /* n rows, written back too */
    int inputs_end;
    /* Written back to the host. */
    int error;         /* largest local error seen by the probes */
    int size;          /* largest |state| seen by the probes */
    int stiffness_max; /* largest squared rate of the linearised flow, times h^2 */
    int stiffness_sum; /* sum over the probes of its cube, times the windows each stands for */
    int probe_weight;  /* sum of those windows */
    int amplitude;
    int period;
    int twin_growth; /* natural log, since the end of the transient */
    int growth;      /* n rows: the same for each basis vector */
    int marks;       /* one row for each mark: the largest growth up to there */
    int monodromy;   /* n x n rows */
    int trajectory;  /* n rows for each sample, oldest first */
    int sections;    /* n rows for each section, newest first */
    int outputs_end; /* lies within the sections: the host takes only those it keeps */
    /* Known to the kernels alone. */
    int twin;
    int twin_doublings;
    int twin_origin;
    int peak; /* 3 rows */
    int basis;
    int doublings;
    int origin;
    int cycle; /* n x n rows for each of the last periods, newest first: its Jacobian */
    int count;
} job_rows;

typedef struct {
    double *data; /* [group][row][point] */
    const job_group *groups;
    const wave_entry *tables;
    const int *marks; /* rising periods at which growth is noted; the first ends the transient */
    unsigned long long seed;
    int features;
    int periods; /* the transient included */
    int mark_count;
    int closing;    /* the amplitude is taken over this many last periods */
    int sections;   /* how many of the last sections are kept */
    int cycle;      /* the longest period to look for, and how many last Jacobians are kept */
    int trajectory; /* the orbit is sampled over this many last periods */
    int samples;    /* in each of them; divides the steps */
    job_rows row;
} job;

/* The windows that one call covers, and where their Jacobians pass from the integrator to the
 * matmul: element e of window w of point i lies at [((w - first) n^2 + e) stride + i]. */
typedef struct {
    long long first;
    int count;
    double *jacobians;
    long long stride;
} job_slice;

#endif
