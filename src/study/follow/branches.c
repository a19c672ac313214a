/* Along one axis: a branch from each seed that is on none yet, and from each of its junctions. */
#include <stdlib.h>

#include "base/array.h"
#include "study/follow/atlas.h"
#include "study/follow/junction.h"
#include "study/follow/newton.h"
#include "study/follow/seeds.h"

typedef struct {
    const solution *row;
    bool followed; /* ahead of its turn */
    branch branch;
} lead;

typedef struct {
    const problem *problem;
    atlas *atlas;
    int threads;
    lead *leads; /* from `next` on they are still to be taken */
    size_t next, count, room;
    arc meetings; /* borrowed rows: all those at which branches meet */
} survey;

static bool is_open(const survey *s, const solution *row) {
    for (size_t i = 0; i < s->meetings.count; i++)
        if (junction_is_shared(s->problem, row, s->meetings.rows[i]))
            return false;
    return true;
}

static void enter(survey *s, branch *b) {
    const problem *p = s->problem;
    const size_t before = s->atlas->count;
    atlas_add(p, s->atlas, b);
    const branch *own = s->atlas->branches + before;
    for (size_t i = 0; s->atlas->count > before && i < branch_count(own); i++) {
        solution *row = branch_row(own, i);
        arc *met = &s->meetings;
        if ((row->kind == ROW_BRANCHING || row->reason == REASON_JUNCTION) &&
            (array_reserve((void *)&met->rows, &met->room, met->count + 1, sizeof(solution *)) ||
             problem_keep(p, NULL)))
            met->rows[met->count++] = row;
        if (junction_is_at(p, row) &&
            (ARRAY_RESERVE(s->leads, s->room, s->count + 1) || problem_keep(p, NULL)))
            s->leads[s->count++] = (lead){.row = row};
    }
}

/* A branch depends on nothing but its start. So threads may follow the next few, of which one may
 * yet turn out to be another's other end. */
static void follow_ahead(survey *s) {
    enum { MOST_AHEAD = 64 };
    lead *chosen[MOST_AHEAD];
    int count = 0;
    for (lead *l = s->leads + s->next;
         l < s->leads + s->count && count < s->threads && count < MOST_AHEAD; l++)
        if (!l->followed && is_open(s, l->row))
            chosen[count++] = l, l->followed = true;
#pragma omp parallel for schedule(dynamic) num_threads(s->threads) if (count > 1)
    for (int i = 0; i < count; i++)
        junction_follow(s->problem, chosen[i]->row, &chosen[i]->branch);
}

static void take_leads(survey *s) {
    for (; s->next < s->count; s->next++) {
        const bool wanted = is_open(s, s->leads[s->next].row);
        const bool full = s->atlas->count == MOST_BRANCHES;
        if (wanted && full)
            s->problem->shop->overfull = true;
        if (wanted && !full && !s->leads[s->next].followed)
            follow_ahead(s);
        branch own = s->leads[s->next].branch;
        if (wanted && branch_count(&own) > 1)
            enter(s, &own);
        branch_free(&own);
    }
}

static void take_seed(survey *s, const solution *seed) {
    const problem *p = s->problem;
    if (problem_is_given_up(p) || atlas_passes(p, s->atlas, seed))
        return;
    if (s->atlas->count == MOST_BRANCHES) {
        p->shop->overfull = true;
        return;
    }
    solution *start = seeds_refine(p, seed);
    branch b = {0};
    if (start && !atlas_passes(p, s->atlas, start))
        march_from(p, start, FROM_A_SEED, &b);
    else
        free(start);
    enter(s, &b);
    take_leads(s);
}

/* A cycle may be born from a branch that no seed has found. */
static void take_parents(survey *s) {
    for (size_t i = 0; i < s->meetings.count; i++) {
        const solution *row = s->meetings.rows[i];
        solution *parent =
            row->reason == REASON_JUNCTION ? junction_guess_parent(s->problem, row) : NULL;
        if (parent)
            newton_converge(s->problem, &parent, 1);
        if (parent)
            take_seed(s, parent);
        free(parent);
    }
}

void atlas_follow_branches(problem *p, size_t starts, int threads, atlas *out) {
    survey s = {.problem = p, .atlas = out, .threads = threads};
    arc seeds = {0};
    *out = (atlas){0};
    seeds_find(p, starts, threads, &seeds);
    for (size_t i = 0; i < seeds.count; i++)
        take_seed(&s, seeds.rows[i]);
    take_parents(&s);
    arc_free(&seeds);
    free(s.leads);
    free((void *)s.meetings.rows);
}
