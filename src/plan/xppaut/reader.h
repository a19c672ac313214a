/* The reading of a formula, shared by its operators (formula.c) and its names (operands.c). */
#pragma once

#include "plan/xppaut/file.h"

#define MISTAKE(r, at, ...) ODE_MISTAKE((r)->file, (r)->place.line, at, __VA_ARGS__)
#define WRITE(r, ...) ode_write((r)->file, (r)->place, __VA_ARGS__)

typedef enum { LOGIC, SUM, PRODUCT, POWER, ATOM } our_rank;

/* A part that has been written, from `start` to the end of the output. */
typedef struct {
    size_t start;
    our_rank rank;
    bool has_noise, has_state;
} part;

typedef struct {
    ode_file *file;
    ode_item *user;
    ode_place place;
    int depth;
    bool counting;       /* in a sum's bound or a shift, which must come out as a number */
    const double *index; /* i' of the sum in hand */
} reader;

bool ode_accept(reader *r, const char *token);
bool ode_expect(reader *r, const char *token);

/* Brackets the part if its rank is lower. */
bool ode_bracket(reader *r, part *p, our_rank least);

/* Refuses noise that multiplies the state, unless XPPAUT reads it as we do. */
bool ode_check_noise(reader *r, const char *at, bool multiplies_state);

bool ode_read_whole(reader *r, part *p);

/* A name, or a call with its arguments. */
bool ode_read_name(reader *r, part *p);

static inline void absorb(part *whole, const part *p) {
    whole->has_noise |= p->has_noise, whole->has_state |= p->has_state;
}
