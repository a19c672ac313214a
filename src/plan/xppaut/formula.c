/* A formula of XPPAUT's, written as ours.
 *
 * XPPAUT has three ranks of operators, each read from the left:
 *     + - |    then    * / & and a leading - or not    then    ^ ** and the comparisons.
 * So 2^3^2 is 64, and a+b<c is a+(b<c). Brackets are added wherever our ranks would differ. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "plan/xppaut/reader.h"

typedef enum { ADDS, MULTIPLIES, RAISES, STANDS_ALONE } their_rank;

static const struct infix {
    const char *theirs, *ours;
    their_rank rank;
    our_rank result, left, right; /* the least ranks that the sides need */
} infixes[] = {
    {"**", "^", RAISES, POWER, ATOM, ATOM},
    {"^", "^", RAISES, POWER, ATOM, ATOM},
    {"<=", " <= ", RAISES, LOGIC, SUM, SUM},
    {">=", " >= ", RAISES, LOGIC, SUM, SUM},
    {"==", " == ", RAISES, LOGIC, SUM, SUM},
    {"!=", " != ", RAISES, LOGIC, SUM, SUM},
    {"<", " < ", RAISES, LOGIC, SUM, SUM},
    {">", " > ", RAISES, LOGIC, SUM, SUM},
    {"*", "*", MULTIPLIES, PRODUCT, PRODUCT, POWER},
    {"/", "/", MULTIPLIES, PRODUCT, PRODUCT, POWER},
    {"&", " and ", MULTIPLIES, LOGIC, SUM, SUM},
    {"+", " + ", ADDS, SUM, SUM, PRODUCT},
    {"-", " - ", ADDS, SUM, SUM, PRODUCT},
    {"|", " or ", ADDS, LOGIC, SUM, SUM},
};

static bool check_room(ode_file *f, ode_place place, size_t bytes) {
    return f->length + bytes <= MAX_EQUATION_BYTES ||
           ODE_MISTAKE(f, place.line, place.at,
                       "written out, the model is over the limit of %d bytes", MAX_EQUATION_BYTES);
}

bool ode_write(ode_file *f, ode_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes =
        (size_t)vsnprintf(f->out + f->length, sizeof f->out - f->length, format, arguments);
    va_end(arguments);
    return check_room(f, place, bytes) && (f->length += bytes, true);
}

bool ode_bracket(reader *r, part *p, our_rank least) {
    ode_file *f = r->file;
    if (p->rank >= least)
        return true;
    if (!check_room(f, r->place, 1))
        return false;
    memmove(f->out + p->start + 1, f->out + p->start, f->length++ - p->start);
    f->out[p->start] = '(', p->rank = ATOM;
    return WRITE(r, ")");
}

bool ode_accept(reader *r, const char *token) {
    const char *at = r->place.at = ode_skip(r->place.at);
    const size_t length = strlen(token);
    const bool found = ode_name_length(token) ? ode_is_word(at, ode_name_length(at), token)
                                              : strncmp(at, token, length) == 0;
    r->place.at += found ? length : 0;
    return found;
}

bool ode_expect(reader *r, const char *token) {
    return ode_accept(r, token) || MISTAKE(r, r->place.at, "%s is missing here", token);
}

/* XPPAUT holds the noise through a step. That is Ito's reading under Euler's method alone. */
bool ode_check_noise(reader *r, const char *at, bool multiplies_state) {
    return !multiplies_state || ode_is_euler(r->file) || !r->user ||
           r->user->kind == ITEM_AUXILIARY ||
           MISTAKE(r, at,
                   "noise that multiplies the state is read in Ito's sense, as XPPAUT does only "
                   "under Euler's method; add @ meth=euler if that is meant");
}

static bool read_rank(reader *r, their_rank rank, bool leads, part *p);

bool ode_read_whole(reader *r, part *p) {
    const bool ok =
        ++r->depth <= MAX_BRACKET_DEPTH
            ? read_rank(r, ADDS, true, p)
            : MISTAKE(r, r->place.at, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
    r->depth--;
    return ok;
}

static bool refuse_character(reader *r, const char *otherwise) {
    const char *at = r->place.at;
    return MISTAKE(r, at, "%s",
                   (unsigned char)*at > 127 ? "this character cannot stand here; use plain ASCII"
                                            : otherwise);
}

static bool read_operand(reader *r, part *p) {
    const char *at = r->place.at = ode_skip(r->place.at), *end = ode_number_end(at);
    *p = (part){.start = r->file->length, .rank = ATOM};
    if (end > at)
        return r->place.at = end, WRITE(r, "%.*s", (int)(end - at), at);
    if (ode_accept(r, "("))
        return ode_read_whole(r, p) && ode_expect(r, ")");
    if (*at == '-' || ode_accept(r, "not"))
        return MISTAKE(r, at, "after an operator XPPAUT needs brackets round this, as in 2*(-x)");
    return ode_name_length(at) ? ode_read_name(r, p)
                               : refuse_character(r, "a value is missing here");
}

/* What may begin a product. A minus can do so only where it `leads` a whole formula. */
static bool read_prefixed(reader *r, bool leads, part *p) {
    const size_t start = r->file->length;
    const bool negated = leads && !ode_accept(r, "+") && ode_accept(r, "-");
    const bool denied = !negated && ode_accept(r, "not");
    if ((negated && !WRITE(r, "-")) || !read_rank(r, RAISES, false, p))
        return false;
    if (!negated && !denied)
        return true;
    const bool ok = ode_bracket(r, p, negated ? POWER : SUM) && (negated || WRITE(r, " == 0"));
    p->start = start, p->rank = negated ? PRODUCT : LOGIC;
    return ok;
}

static const struct infix *take_infix(reader *r, their_rank rank) {
    for (const struct infix *o = infixes; o < infixes + COUNT_OF(infixes); o++)
        if (o->rank == rank && ode_accept(r, o->theirs))
            return o;
    return NULL;
}

static bool read_rank(reader *r, their_rank rank, bool leads, part *p) {
    if (rank == STANDS_ALONE)
        return read_operand(r, p);
    if (!(rank == MULTIPLIES ? read_prefixed(r, leads, p) : read_rank(r, rank + 1, leads, p)))
        return false;
    for (const struct infix *o; (o = take_infix(r, rank));) {
        const char *at = r->place.at - 1;
        part next = {0};
        if (!ode_bracket(r, p, o->left) || !WRITE(r, "%s", o->ours) ||
            !read_rank(r, rank + 1, false, &next) || !ode_bracket(r, &next, o->right) ||
            !ode_check_noise(r, at,
                             rank != ADDS && ((p->has_noise && next.has_state) ||
                                              (p->has_state && next.has_noise))))
            return false;
        absorb(p, &next), p->rank = o->result;
    }
    return true;
}

bool ode_write_formula(ode_file *f, ode_item *user, ode_place *place, const char *ends) {
    reader r = {.file = f, .user = user, .place = *place};
    part p = {0};
    if (!ode_read_whole(&r, &p) || !ode_bracket(&r, &p, SUM))
        return false;
    *place = r.place;
    return strchr(ends, *place->at) ||
           refuse_character(&r, *place->at == ')' ? "unbalanced brackets: this one closes nothing"
                                                  : "an operator is missing here");
}
