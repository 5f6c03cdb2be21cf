// Runs whose tape is copied from the caller's arrays, which hold a run to a row.
#pragma once

#include "scenario.h"

typedef struct {
    tape tape;
    followers followers;
    history history;
} path_block;

// The part of an array that belongs to a block.
INLINE sd_array corner(sd_array array, ptrdiff_t run, ptrdiff_t frame)
{
    array.data = element(array, run, frame);
    return array;
}

static void runs_to_lanes(row *restrict to, sd_array from, int runs, int frames)
{
    for (int lane = 0; lane < runs; lane++) {
        for (int frame = 0; frame < frames; frame++) {
            to[frame][lane] = *(const stored *)element(from, lane, frame);
        }
    }
}

static void lanes_to_runs(sd_array to, row *restrict from, int runs, int frames)
{
    for (int lane = 0; lane < runs; lane++) {
        for (int frame = 0; frame < frames; frame++) {
            *(stored *)element(to, lane, frame) = (stored)from[frame][lane];
        }
    }
}

static bool follow_lanes(path_block *b, const sd_scenario *scenario, const sd_paths *paths,
                         ptrdiff_t first_run)
{
    tape *played = &b->tape;
    const int runs = fewer(paths->runs - first_run, LANES);
    played->steady = paths->dt.inner_stride == 0;
    for (int lane = 0; lane < LANES; lane++) {
        place_follower(&b->followers, lane, &paths->followers[first_run + (lane % runs)]);
        played->length[lane] = lane < runs ? paths->frames : 0;
    }

    for (ptrdiff_t first = 0; first < paths->frames; first += FRAMES) {
        const int frames = fewer(paths->frames - first, FRAMES);
        played->first_frame = first;
        played->frames = frames;
        runs_to_lanes(played->signal, corner(paths->target, first_run, first), runs, frames);
        if (first == 0 || !played->steady) {
            runs_to_lanes(played->dt, corner(paths->dt, first_run, first), runs, frames);
        }
        advance(scenario, false, played, &b->followers, &b->history);
        history *h = &b->history;
        lanes_to_runs(corner(paths->position, first_run, first), h->position + 1, runs, frames);
        lanes_to_runs(corner(paths->velocity, first_run, first), h->velocity + 1, runs, frames);
        if (!keep_going(scenario, (int64_t)frames * runs)) {
            return false;
        }
    }
    return true;
}

static sd_status follow(const sd_scenario *scenario, const sd_paths *paths)
{
    workspace space = allocate_workspace(sizeof(path_block));
    if (!space.aligned) {
        return SD_OUT_OF_MEMORY;
    }
    bool going = true;
    for (ptrdiff_t run = 0; going && run < paths->runs; run += LANES) {
        going = follow_lanes(space.aligned, scenario, paths, run);
    }
    return release_workspace(space, going);
}
