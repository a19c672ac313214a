/* Expressions, as a graph in which equal parts are one node. A node's operands come before it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    OP_NUMBER,
    /* Leaves with an index. */
    OP_SYMBOL, /* a name that is not yet resolved */
    OP_PARAMETER,
    OP_TIME,
    OP_STATE,
    OP_NOISE,     /* white(index); in the kernels' code, an entry of a draw */
    OP_STATISTIC, /* of the orbit, in a measure */
    OP_MOMENT,    /* an entry of one: see kernels/job.h */
    /* These exist only in the kernels' code. */
    OP_COEFFICIENT,
    OP_WAVE,
    OP_FORCE,
    OP_SIDE,   /* of a switch that the orbit is on: 1, -1, or 0 while it slides */
    OP_CHANGE, /* an entry of a tangent vector */
    OP_SUM,    /* an entry of the sum that a tangent's rates are added to */
    /* Operations. */
    OP_NEGATE,
    OP_CALL, /* of the function with the node's index */
    OP_ADD,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_SHIELD, /* the second operand, or 0 where that is not finite and the first is not negative */
    OP_ANGLE,  /* of the point (second, first), from -pi / 2 to 3 pi / 2 */
    OP_FMA
} operation;

enum {
    USES_PARAMETER = 1,
    USES_TIME = 2,
    USES_STATE = 4,
    USES_NOISE = 16,
    CAN_FAIL = 8 /* is no polynomial */
};

typedef int expression;

enum { ZERO, ONE, NO_NODE = -1, MAX_NODES = 1 << 18 };

/* A few definitions can make an expression that takes for ever to walk, or more than the stack. */
enum { MAX_CHAIN = 1 << 14, MAX_NESTING = 1024 };

typedef struct {
    operation op;
    int index;
    expression operand[3]; /* NO_NODE where there is none */
    int uses;
    double number;
    int terms, factors; /* as one sum, and as one product */
    int nesting;        /* of different operations */
} node;

/* When it cannot grow, every new expression is ZERO and `full` is set. */
typedef struct {
    node *nodes;
    int count;
    expression *table;
    expression *margins; /* for a truth that moves: 1 + what is negative where it holds */
    bool full;
    bool tangled; /* the cause is MAX_CHAIN or MAX_NESTING */
    bool literal; /* operations on numbers are left for the kernels, whose precision may differ */
} graph;

bool graph_create(graph *g);
void graph_free(graph *g);

/* These simplify only in ways that change no bit of a finite result. */
expression graph_number(graph *g, double x);
expression graph_leaf(graph *g, operation op, int index);
expression graph_negate(graph *g, expression a);
expression graph_call(graph *g, int function, expression a);
expression graph_add(graph *g, expression a, expression b);
expression graph_subtract(graph *g, expression a, expression b);
expression graph_multiply(graph *g, expression a, expression b);
expression graph_divide(graph *g, expression a, expression b);
expression graph_power(graph *g, expression a, expression b);
expression graph_general_power(graph *g, expression a, expression b); /* never simplified */
expression graph_shield(graph *g, expression margin, expression a);
expression graph_angle(graph *g, expression y, expression x);
expression graph_fma(graph *g, expression a, expression b, expression c);

/* The node's operation, applied to other operands. */
expression graph_rebuild(graph *g, const node *n, const expression *operands);

/* Gives what is to stand for a node, which has been rebuilt from what stands for its operands. */
typedef expression graph_rewriter(void *user, expression old, expression rebuilt);

/* Replaces the roots, from their leaves up. */
void graph_rewrite(graph *g, expression *roots, size_t count, graph_rewriter *rewrite, void *user);

/* With every leaf replaced by what `replace` gives for it. */
expression graph_substitute(graph *g, expression e,
                            expression (*replace)(void *user, expression leaf), void *user);
expression graph_replace(graph *g, expression e, expression leaf, expression by);

/* The nodes that the roots need, in order, in a new array that ends with NO_NODE; or NULL. */
expression *graph_schedule(const graph *g, const expression *roots, size_t count);

/* Whether the roots need a call of that function on an argument that has any of `uses`, or on
 * any argument if that is 0. */
bool graph_calls(const graph *g, const expression *roots, size_t count, int function, int uses);

/* Without the nudges and the negations around it, which flip the sign. */
expression graph_core_of(const graph *g, expression e, bool *flipped);

/* Works out the scheduled nodes. `values` has an entry for each node, and holds the leaves'. */
void graph_evaluate(const graph *g, const expression *schedule, double *values);

static inline bool graph_uses(const graph *g, expression e, int what) {
    return g->nodes[e].uses & what;
}

static inline bool graph_is_number(const graph *g, expression e) {
    return g->nodes[e].op == OP_NUMBER;
}

static inline bool graph_is_call(const graph *g, expression e, int function) {
    return g->nodes[e].op == OP_CALL && g->nodes[e].index == function;
}

/* Whether it is a constant power that is worked out by multiplying. */
bool graph_is_small_power(const graph *g, expression e);
