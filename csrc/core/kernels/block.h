// The unit of work: LANES runs side by side, for up to FRAMES frames.
//
// Time is sequential, so lanes are runs. A block passes through four stages, each a tight loop over
// rows that stay in the first-level cache: the clock and the signal write a tape, the scenario loop
// plays the tape into a history, and the metrics or a trace read the history.
#pragma once

#include "arithmetic.h"
#include "strided.h"

enum {
    // A step is one long chain of dependent operations: several must be in flight to fill the core.
    GROUPS = 4,
    LANES = GROUPS * WIDTH,
    // The same on every back end, since it decides where long sums are rounded.
    FRAMES = 32
};

typedef real row[LANES];

// Visits each vector of a row, unrolled so that an array of GROUPS vectors can live in registers.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare
#define EACH_GROUP(group, at) \
    UNROLLED for (int group = 0, at = 0; group < GROUPS; group++, at += WIDTH)
// NOLINTEND(bugprone-macro-parentheses)

// What the world does in a block, whoever follows. A run that has ended goes on unseen.
typedef struct {
    _Alignas(CACHE_LINE) row dt[FRAMES];
    double time[FRAMES + 1][LANES]; // at each frame's start; kept only if asked for
    row signal[FRAMES];
    int64_t length[LANES]; // a run's frames in all, or UNKNOWN_LENGTH so far
    int64_t longest;
    int64_t first_frame;
    int frames;
    bool steady;
} tape;

#define UNKNOWN_LENGTH INT64_MAX

// What the followers did in a block. Row i of a state is before frame i, and row i + 1 after it.
typedef struct {
    _Alignas(CACHE_LINE) row position[FRAMES + 1];
    row velocity[FRAMES + 1];
    row aim[FRAMES];    // the target; for an angle, its turn that the step aimed at
    row target[FRAMES]; // these two are written for a trace only
    row guard[FRAMES];
} history;

// Blocks are too large for the small stacks that some threads have, and MSVC lacks aligned_alloc.
typedef struct {
    void *allocation, *aligned;
} workspace;

INLINE workspace allocate_workspace(size_t size)
{
    char *allocation = calloc(1, size + CACHE_LINE);
    size_t padding = CACHE_LINE - ((uintptr_t)allocation % CACHE_LINE);
    return (workspace){allocation, allocation ? allocation + padding : NULL};
}

INLINE sd_status release_workspace(workspace space, bool finished)
{
    free(space.allocation);
    return finished ? SD_DONE : SD_STOPPED_BY_HOST;
}

INLINE bool keep_going(const sd_scenario *scenario, int64_t frames)
{
    return scenario->host.keep_going(scenario->host.context, frames);
}
