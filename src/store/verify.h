/* Holds a result file against its checksums. */
#pragma once

#include "base/listener.h"
#include "store/reader.h"

/* Set the first two fields or leave them NULL, and zero the rest. */
typedef struct {
    bool (*found)(void *user, size_t index, failure *why); /* hears of each damaged point */
    void *user;
    size_t points;   /* that are damaged */
    bool rest;       /* the config, a scale or the attractors are */
    bool unchecked;  /* the points have no checksums */
    bool rearranged; /* or rather, they have some, but for other datasets */
} damage;

/* Reads the whole file. The listener may stop it. */
bool verify_file(const reader *file, const listener *to, damage *out, failure *why);

/* The same, with a warning of any damage. */
bool verify_and_warn(const reader *file, const listener *to, failure *why);
