#include "expr/condition.h"

#include "expr/functions.h"

#define MISTAKE(p, ...) parse_refuse((p)->text, (int)((p)->at - (p)->text), (p)->why, __VA_ARGS__)

/* A bracket may open a condition, or only the left side of a comparison. */
static bool opens_condition(parser *p) {
    int depth = parse_peek(p) == '(';
    for (const char *c = p->at + 1; depth > 0 && *c; c++) {
        if (*c == '<' || *c == '>')
            return true;
        depth += (*c == '(') - (*c == ')');
    }
    return false;
}

static bool comparison(parser *p, condition *c, expression *margin) {
    expression left = ZERO, right = ZERO;
    if (!parse_expression(p, &left))
        return false;
    const char sign = parse_peek(p);
    if (sign != '<' && sign != '>')
        return MISTAKE(p, "a condition needs < or > here, as in x < 0");
    if (c->count == MAX_COMPARISONS)
        return MISTAKE(p, "the comparisons are over the limit of %d", MAX_COMPARISONS);
    p->at += 1 + (p->at[1] == '=');
    if (!parse_expression(p, &right))
        return false;
    if (parse_peek(p) == '<' || parse_peek(p) == '>')
        return MISTAKE(p, "join two comparisons with and, as in 0 < x and x < 1");
    *margin = c->comparisons[c->count++] =
        sign == '<' ? graph_subtract(p->graph, left, right) : graph_subtract(p->graph, right, left);
    return true;
}

static bool alternatives(parser *p, condition *c, expression *margin);

static bool clause(parser *p, condition *c, expression *margin) {
    if (!opens_condition(p))
        return comparison(p, c, margin);
    if (++p->depth > MAX_BRACKET_DEPTH)
        return MISTAKE(p, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
    p->at++;
    const bool ok = alternatives(p, c, margin) &&
                    (parse_accept(p, ")") || MISTAKE(p, "a closing bracket is missing here"));
    p->depth--;
    return ok;
}

static bool requirements(parser *p, condition *c, expression *margin) {
    bool ok = clause(p, c, margin);
    for (expression next = ZERO; ok && parse_keyword(p, "and");) {
        ok = clause(p, c, &next);
        *margin = function_most(p->graph, *margin, next);
    }
    return ok;
}

static bool alternatives(parser *p, condition *c, expression *margin) {
    bool ok = requirements(p, c, margin);
    for (expression next = ZERO; ok && parse_keyword(p, "or");) {
        ok = requirements(p, c, &next);
        *margin = function_least(p->graph, *margin, next);
    }
    return ok;
}

bool parse_condition(parser *p, condition *out) {
    *out = (condition){0};
    if (!alternatives(p, out, &out->margin))
        return false;
    return (parse_peek(p) != '&' && parse_peek(p) != '|') ||
           MISTAKE(p, "join comparisons with the words and, or");
}
