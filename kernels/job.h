/* What the host hands to the kernels. Plain data, the same for every target.
 *
 * Points are packed into groups: one vector on the CPU, one warp on the GPU. The points of a group
 * share their steps per period. Each group owns a block of rows, and a row holds one number for
 * each of its points, so every load and store of a row is one contiguous access.
 *
 * A period is one of the forcing. An equation without one, a flow, is cut into equal segments that
 * stand in for periods, and its sections are where it crosses a surface. A map's period is one
 * iteration.
 *
 * A run may be taken in parts, between which the host takes out the points that have settled. */
#ifndef DUFFING_KERNELS_JOB_H
#define DUFFING_KERNELS_JOB_H

enum {
    MAX_PERIOD = 64, /* the longest cycle that is recognised, in sections */
    MAX_DIM = 64,
    MAX_MATRIX_DIM = 16, /* for all that needs the whole Jacobian of a stretch of the orbit */
    MAX_COEFFICIENTS = 1024,
    MAX_SWITCHES = 32, /* the events included */
    MAX_EVENTS = 16,
    MAX_DELAYS = 8,
    MAX_LAGGED = 64,  /* delayed values */
    FIRST_PAUSE = 16, /* a forced run's parts end at powers of two, from this many periods on */
    START_BLOCKS = 16 /* Philox blocks kept for a member's start; its noise comes after them */
};

/* OpenCL C 1.2 must be told that a pointer leads to the device's memory. It has no long long, but a
 * long has 64 bits on every target. */
#if !defined(IN_MEMORY)
#define IN_MEMORY
#endif

/* A device without doubles reads a float from the first half of each of these. */
#define WIDE __attribute__((aligned(8)))

typedef unsigned long variable_set; /* bit i for variable i */

/* The leading bits of a Philox block's number pick a stream: 0 for --noise and the first starts,
 * 1 + k for white(k), and the last for further starts. */
enum { STREAM_SHIFT = 54, LAST_STREAM = 1023 };

#define ESCAPE_SIZE 1e100 /* an orbit beyond this counts as overflowed */

/* What a kernel carries beside the orbit. Each combination is compiled separately. */
enum { WITH_TWIN = 1, WITH_JACOBIAN = 2, WITH_NOISE = 4 };

enum { FEATURE_SETS = 8 };

enum { PRECISION_DOUBLE, PRECISION_SINGLE, PRECISION_COUNT };

/* The kernels of a GPU. The preprocessor has to count with these. */
#define START_STAGE 0
#define INTEGRATE_STAGE 1
#define SPREAD_STAGE 2
#define PROPAGATE_STAGE 3
#define FINISH_STAGE 4
#define GPU_STAGES 5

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
    int roughness;     /* n rows: the largest sum over a window of a step's squared defect */
    int greatest;      /* n rows: each variable's scale */
    int amplitude;
    int speed; /* largest |rate| at the end, times h */
    int period;
    int cycle_time;  /* of a flow */
    int twin_growth; /* natural log, since the end of the transient */
    int growth;      /* the same for each basis vector */
    int marks;       /* one row for each mark: the largest growth up to there */
    int monodromy;   /* n x n rows */
    int carried;     /* the rows from here to `closing` come to the host only between parts */
    int returns;     /* from RETURN_LAG on */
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
    int closing;     /* the rows from here on stay unused until the last periods */
    int trajectory;  /* n rows for each sample, oldest first */
    int sections;    /* n rows for each section, newest first */
    int outputs_end; /* the host takes only the sections that it keeps, unless it asks for more */
    int ring;        /* for each of the last crossings, the step that holds it */
    int cycle;       /* n x n rows for each of the last periods, newest first: its Jacobian */
    int count;
} job_rows;

/* After how many periods the orbit came back closest, or 0; how close; and to what state. */
enum { RETURN_LAG, RETURN_GAP, RETURN_ANCHOR };

/* A draw of noise: a standard normal, and the root of the time that it stands for. */
enum { DRAW_NORMAL, DRAW_ROOT, DRAW_ENTRIES };

/* Why a map's run, or one with adaptive steps, has ended early. */
enum { FAULT_NONE, FAULT_ESCAPED, FAULT_STALLED, FAULT_UNDEFINED, FAULT_STIFF, FAULT_STOPPED };

/* A step that is to be taken again in part: its start in time, the sides of the switches,
 * its length, and the state. */
enum { KEPT_TIME, KEPT_SIDES, KEPT_LENGTH, KEPT_STATE };
enum { SAMPLE_ROWS = KEPT_SIDES + 1 }; /* a sample keeps only the first two there */

/* The rows of the search for a switch. Its span is the time left to its end, or 0. The weight on
 * the near guards halves while steps keep passing, and doubles while they keep falling short (the
 * Illinois rule). Two rows for each switch follow. */
enum { BRACKET_SPAN, BRACKET_WEIGHT, FAR_GUARDS };

/* Those of the highest peak so far: its stage, its height, and the step that holds it. */
enum { PEAK_STAGE, PEAK_HEIGHT, PEAK_STEP };

/* What a model gives for each switch: the function g that is 0 on it, dg/dt, 1 if an orbit can
 * slide along it, and the gradient of g. */
enum { SURFACE_VALUE, SURFACE_DRIFT, SURFACE_SLIDES, SURFACE_NORMAL };

/* And for each event that bounces the orbit off a wall: the gap, its rate and the rate of that; and
 * then the gradients of the first two, and the change of the state that adds 1 to the speed. */
enum { CONTACT_GAP, CONTACT_SPEED, CONTACT_PUSH, CONTACT_VECTORS };

/* The further rows of a method with adaptive steps. For such a method a window is a number of
 * attempted steps, and a group's `steps` only tell how many of `step` make a period: they are the
 * same in all groups. */
typedef struct {
    /* Written back to the host. */
    int progress; /* the share of the run that is done: 1 once the point has ended in any way */
    int fault;
    int reached; /* in periods since the start */
    int held;    /* 1 if it ends on a switch */
    int sides;   /* of all switches, as one number */
    int attempts;
    int accepted; /* steps, since the end of the transient */
    /* Carried from slice to slice. */
    int sample_times; /* for each sample: KEPT_TIME and KEPT_SIDES of the step that holds it */
    int stage, time, proposal;
    int slope;      /* n rows: the rates at the state */
    int relative;   /* n rows: 1 for a variable whose rate vanishes with it */
    int unit;       /* n rows: in which the neighbours' growth is measured */
    int last_rates; /* n rows: at which each basis vector was growing */
    int lap;        /* n x n rows: the Jacobian of the period so far */
    int next_mark, next_sample;
    int debt;          /* attempts beyond what the progress has earned */
    int stiff_windows; /* less those that were not */
    int last_switch;   /* in periods since the start */
    int bracket;       /* from BRACKET_SPAN on */
    int peak_stage;    /* from PEAK_STAGE on */
} adaptive_rows;

/* The first entries of a moment, at which measures are taken: the time since the start of the run,
 * the step, and that again unless the orbit is noisy. Then come the shifts, and the tones. */
enum { MOMENT_TIME, MOMENT_STEP, MOMENT_SMOOTH_STEP, MOMENT_SHIFTS };

/* MEGNO's rows, with L the log of the first vector's length: the time, L and its integral, and
 * Y = 2 (L - its mean) and its integral. SALI's: the second vector would be `lean` times the first
 * plus what QR has left of it, which is shorter than the first by exp(gap). */
enum {
    MEGNO_TIME,
    MEGNO_LENGTH,
    MEGNO_LENGTH_SUM,
    MEGNO_VALUE,
    MEGNO_SUM,
    SALI_LEAN,
    SALI_GAP,
    INDICATOR_ROWS
};

enum { MAX_BATCHES = 20 };

/* The rows of the users' measures. All are written back to the host. */
typedef struct {
    int origin;  /* n rows: the state at which the measured part began */
    int elapsed; /* time, since then */
    int begun,
        whole_cycle;      /* 1 or 0; the host sets the latter where it has put in a lap's values */
    int totals, residues; /* for each integral, and what rounding has left out of it */
    int shifts;           /* what is taken off an integrand so that its square keeps its digits */
    int peaks;
    int counts, firsts, holds; /* for each condition; the last is 1 while it does */
    int batch_count, batches;  /* at the end of each: `elapsed`, and the totals */
    int first_sample, next_sample;
    int indicators;
    int samples; /* of the signal for a spectrum; these are among the closing rows */
} measure_rows;

enum { LEAST_RENEWAL = 64 }; /* steps between two renewals of a delay equation's neighbours */

/* The further rows of an equation with delays. */
typedef struct {
    int fault;   /* from the host, for a point that cannot be run */
    int samples; /* of a history that a chain hands on, n rows each; or 0 */
    int given;   /* those, from the host: NaN where the model's history holds */
    int left;    /* and those that the run leaves */
    int blur;    /* by how much those miss the history, as a share of its variation */
    int pacing;  /* of a flow: for each section the time since the one before, as a length */
    int nodes;   /* 3 n rows for each delay */
    int ring;    /* the last rows of all */
    int length;  /* of that, in entries: a power of two */
} delay_rows;

typedef struct {
    IN_MEMORY void *data; /* [group][row][point] */
    const IN_MEMORY job_group *groups;
    const IN_MEMORY void *tables;
    const IN_MEMORY int
        *marks; /* rising periods at which growth is noted; the first ends the transient */
    unsigned long seed;
    variable_set angles; /* which count modulo 2 pi */
    int features;
    int window; /* steps between renormalisations; a window never straddles a period */
    int transient;
    int periods;    /* the transient included */
    int begin, end; /* of this part, in periods. A slice's windows count from its beginning. */
    int returns;    /* a return is looked for over this many last periods of the part */
    int probes_all; /* windows, each at its start */
    int mark_count;
    int closing;    /* the amplitude is taken over this many last periods */
    int watched;    /* and a flow's crossings over this many, which is no fewer */
    int sections;   /* how many of the last sections are kept */
    int cycle;      /* how many of the last periods' Jacobians are kept for the monodromy */
    int trajectory; /* the orbit is sampled over this many last periods */
    int samples;    /* in each of them; divides the steps */
    job_rows row;
    adaptive_rows own;
    measure_rows tally;
    delay_rows past;
    int earlier_periods;         /* before a forced run, as its measures count the time */
    int signal_samples;          /* which end with the run, */
    double signal_interval WIDE; /* and lie this far apart in time */
    double goal WIDE;            /* end / periods, as `progress` has it */
    double tolerance WIDE;       /* of an adaptive step */
    /* Where another method is ready to take a point over, it is given up beyond this roughness, as
     * a share of its scale, or once it turns stiff. Else these are 0. */
    double roughest WIDE;
    int shuns_stiffness WIDE;
} job;

/* The windows that one call covers, and where their Jacobians pass from the integrator to the
 * matmul: element e of window w of point i lies at [((w - first) n^2 + e) stride + i]. */
typedef struct {
    long first;
    int count;
    IN_MEMORY void *jacobians;
    long stride;
    const IN_MEMORY int *points; /* adaptive steps on the GPU: the point that each thread takes */
} job_slice;

#if !defined(__OPENCL_C_VERSION__)
/* What the CPU calls. run_slice takes interleaved(features) groups if `wide`, and otherwise one. */
typedef struct {
    int lanes;
    int (*interleaved)(int features);
    void (*start)(const job *j, int group);
    void (*run_slice)(const job *j, int group, int wide, const job_slice *slice);
    void (*finish)(const job *j, int group);
} cpu_kernels;
#endif

#endif
