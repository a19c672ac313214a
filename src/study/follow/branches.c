/* Along one axis: a branch from each seed that is on none yet, and from each of its junctions. */
#include <stdlib.h>

#include "base/array.h"
#include "study/follow/atlas.h"
#include "study/follow/guesses.h"
#include "study/follow/junction.h"
#include "study/follow/seeds.h"

typedef struct {
    const solution *row;
    int period;    /* of the branch that leaves there */
    bool followed; /* perhaps ahead of its turn */
    bool taken;
    branch branch;
} lead;

typedef struct {
    const problem *problem;
    atlas *atlas;
    int threads;
    lead *leads;
    size_t count, room;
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
            s->leads[s->count++] =
                (lead){.row = row,
                       .period = row->kind == ROW_HOPF
                                     ? 1
                                     : row->found.period * (1 + (row->kind == ROW_DOUBLING))};
    }
}

/* A branch depends on nothing but its start. So threads may follow the next few, of which one may
 * yet turn out to be another's other end. */
static void follow_ahead(survey *s, size_t first) {
    enum { MOST_AHEAD = 64 };
    lead *chosen[MOST_AHEAD];
    int count = 0;
    for (lead *l = s->leads + first;
         l < s->leads + s->count && count < s->threads && count < MOST_AHEAD; l++)
        if (!l->followed && !l->taken && l->period <= s->leads[first].period && is_open(s, l->row))
            chosen[count++] = l, l->followed = true;
#pragma omp parallel for schedule(dynamic) num_threads(s->threads) if (count > 1)
    for (int i = 0; i < count; i++)
        junction_follow(s->problem, chosen[i]->row, &chosen[i]->branch);
}

/* The first of the shortest, or `count` if none is within that period. */
static size_t next_lead(const survey *s, int period) {
    size_t next = s->count;
    for (size_t i = s->count; i-- > 0;)
        if (!s->leads[i].taken && s->leads[i].period <= period)
            next = i, period = s->leads[i].period;
    return next;
}

static void take_leads(survey *s, int period) {
    for (size_t i; (i = next_lead(s, period)) < s->count;) {
        const bool wanted = !problem_is_given_up(s->problem) && is_open(s, s->leads[i].row) &&
                            !atlas_is_full(s->problem, s->atlas);
        if (wanted && !s->leads[i].followed)
            follow_ahead(s, i);
        branch own = s->leads[i].branch;
        s->leads[i].taken = true;
        if (wanted && branch_count(&own) > 1)
            enter(s, &own);
        branch_free(&own);
    }
}

/* Short periods come first, in case there is no room for all. */
static void take_seed(survey *s, const solution *seed) {
    const problem *p = s->problem;
    take_leads(s, seed->found.period);
    if (problem_is_given_up(p) || atlas_passes(p, s->atlas, seed) || atlas_is_full(p, s->atlas))
        return;
    solution *start = seeds_refine(p, seed);
    branch b = {0};
    if (start && !atlas_passes(p, s->atlas, start))
        march_from(p, start, FROM_A_SEED, &b);
    else
        free(start);
    enter(s, &b);
}

/* A cycle may be born from a branch that no seed has found. */
static void take_parents(survey *s) {
    take_leads(s, MAX_PERIOD);
    for (size_t i = 0; i < s->meetings.count; i++) {
        const solution *row = s->meetings.rows[i];
        solution *parent =
            row->reason == REASON_JUNCTION ? junction_guess_parent(s->problem, row) : NULL;
        if (parent)
            guesses_converge(s->problem, &parent, 1, (old_news){0});
        if (parent)
            take_seed(s, parent);
        free(parent);
        take_leads(s, MAX_PERIOD);
    }
}

static void sharpen_ends(const survey *s) {
    for (const lead *l = s->leads; l < s->leads + s->count; l++)
        for (size_t i = 0; l->row->kind == ROW_HOPF && i < s->meetings.count; i++)
            if (junction_is_shared(s->problem, l->row, s->meetings.rows[i]))
                junction_sharpen(s->problem, l->row, s->meetings.rows[i]);
}

void atlas_follow_branches(problem *p, size_t starts, int threads, atlas *out) {
    survey s = {.problem = p, .atlas = out, .threads = threads};
    arc seeds = {0};
    *out = (atlas){0};
    seeds_find(p, starts, threads, &seeds);
    monitor *watcher = p->plan->followed_count == 1 ? p->shop->monitor : NULL;
    monitor_add(watcher, STEPS_EXPECTED, (double)seeds.count + 1);
    for (size_t i = 0; i < seeds.count; i++) {
        take_seed(&s, seeds.rows[i]);
        monitor_add(watcher, STEPS_DONE, 1);
    }
    take_parents(&s);
    sharpen_ends(&s);
    atlas_drop_parts(p, out);
    arc_free(&seeds);
    free(s.leads);
    free((void *)s.meetings.rows);
}
