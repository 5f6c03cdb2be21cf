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

// How much of a block can be moved in whole squares. The rest goes a number at a time.
INLINE int in_squares(sd_array array, int count)
{
    return array.inner_stride == sizeof(stored) ? count / WIDTH * WIDTH : 0;
}

// A block touches more rows than the processor can track by itself.
INLINE void fetch_ahead(sd_array array, int lane, int frame)
{
    PREFETCH(element(array, lane, frame) + (FRAMES * sizeof(stored)));
}

static void runs_to_lanes(row *restrict to, sd_array from, int runs, int frames)
{
    const int square_runs = in_squares(from, runs), square_frames = in_squares(from, frames);
    for (int lane = 0; lane < square_runs; lane += WIDTH) {
        for (int frame = 0; frame < square_frames; frame += WIDTH) {
            wide square[WIDTH];
            UNROLLED for (int i = 0; i < WIDTH; i++) {
                square[i] = load_stored((const stored *)element(from, lane + i, frame));
                fetch_ahead(from, lane + i, frame);
            }
            transpose(square);
            UNROLLED for (int i = 0; i < WIDTH; i++) {
                save(to[frame + i] + lane, square[i]);
            }
        }
    }
    for (int frame = 0; frame < frames; frame++) {
        for (int lane = frame < square_frames ? square_runs : 0; lane < runs; lane++) {
            to[frame][lane] = *(const stored *)element(from, lane, frame);
        }
    }
}

static void lanes_to_runs(sd_array to, row *restrict from, int runs, int frames)
{
    const int square_runs = in_squares(to, runs), square_frames = in_squares(to, frames);
    for (int lane = 0; lane < square_runs; lane += WIDTH) {
        for (int frame = 0; frame < square_frames; frame += WIDTH) {
            wide square[WIDTH];
            UNROLLED for (int i = 0; i < WIDTH; i++) {
                square[i] = load(from[frame + i] + lane);
            }
            transpose(square);
            UNROLLED for (int i = 0; i < WIDTH; i++) {
                save_stored((stored *)element(to, lane + i, frame), square[i]);
                fetch_ahead(to, lane + i, frame);
            }
        }
    }
    for (int frame = 0; frame < frames; frame++) {
        for (int lane = frame < square_frames ? square_runs : 0; lane < runs; lane++) {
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
