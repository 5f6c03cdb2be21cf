// Metrics of the follower's own motion.
#pragma once

#include "fold.h"

// ---- The default metrics, in one pass. Every sweep folds this, since it also watches for NaN ----

typedef enum { UP, DOWN, STOPS, SUM_COUNT } sum_name;

typedef struct {
    // A block is summed in `real` and then added to a double, which keeps long runs accurate.
    _Alignas(CACHE_LINE) row block_sum[SUM_COUNT];
    double sum[SUM_COUNT][LANES];
    row peak_speed; // for a vector, its square
    row was_nan;
} motion_sums;

// Unless a user's step has `rewrapped` an angle, a frame starts where the last one ended.
INLINE void fold_scalar_motion(motion_sums *sums, frame_range range, bool rewrapped)
{
    const history h = range.block->history;
    const wide zero = literal(0);
    for (int at = 0; at < LANES; at += WIDTH) {
        wide up = load(sums->block_sum[UP] + at);
        wide down = load(sums->block_sum[DOWN] + at);
        wide stops = load(sums->block_sum[STOPS] + at);
        wide peak_speed = load(sums->peak_speed + at);
        wide x = load(h.position[range.first] + at);
        mask was_still = equal(load(h.velocity[range.first] + at), zero);
        mask nan = never();

        for (int frame = range.first; frame < range.end; frame++) {
            wide g = load(h.aim[frame] + at);
            wide y = load(h.end[frame] + at), u = load(h.velocity[frame + 1] + at);
            mask still = equal(u, zero);
            up = add(up, overshoot_above(x, g, y));
            down = add(down, overshoot_below(x, g, y));
            stops = add(stops, zero_unless(unless(still, was_still), literal(1)));
            peak_speed = larger(magnitude(u), peak_speed);
            nan = either(nan, either_nan(y, u));
            was_still = still;
            x = rewrapped ? load(h.position[frame + 1] + at) : y;
        }
        store(sums->block_sum[UP] + at, up);
        store(sums->block_sum[DOWN] + at, down);
        store(sums->block_sum[STOPS] + at, stops);
        store(sums->peak_speed + at, peak_speed);
        store_where(sums->was_nan + at, nan, literal(1));
    }
}

// A vector has no overshoot. It has stopped when all its components have.
static void fold_vector_motion(motion_sums *sums, frame_range range)
{
    const history h = range.block->history;
    const ptrdiff_t count = space_of(range).components;
    const wide zero = literal(0);
    for (int at = 0; at < LANES; at += WIDTH) {
        wide stops = load(sums->block_sum[STOPS] + at);
        wide peak_speed = load(sums->peak_speed + at);
        mask was_moving = never(), nan = never();
        for (ptrdiff_t c = 0; c < count; c++) {
            wide u = load(row_of(h.velocity, c, range.first) + at);
            was_moving = either(was_moving, unequal(u, zero));
        }
        for (int frame = range.first + 1; frame <= range.end; frame++) {
            wide squared_speed = zero;
            mask moving = never();
            for (ptrdiff_t c = 0; c < count; c++) {
                wide u = load(row_of(h.velocity, c, frame) + at);
                squared_speed = add(squared_speed, mul(u, u));
                moving = either(moving, unequal(u, zero));
                nan = either(nan, either_nan(load(row_of(h.position, c, frame) + at), u));
            }
            stops = add(stops, zero_unless(unless(was_moving, moving), literal(1)));
            peak_speed = larger(squared_speed, peak_speed);
            was_moving = moving;
        }
        store(sums->block_sum[STOPS] + at, stops);
        store(sums->peak_speed + at, peak_speed);
        store_where(sums->was_nan + at, nan, literal(1));
    }
}

INLINE void close_block(motion_sums *sums)
{
    for (int name = 0; name < SUM_COUNT; name++) {
        for (int lane = 0; lane < LANES; lane++) {
            sums->sum[name][lane] += sums->block_sum[name][lane];
            sums->block_sum[name][lane] = 0;
        }
    }
}

static void fold_motion(motion_sums *sums, frame_range range)
{
    const history *h = &range.block->history;
    if (!sd_is_scalar(space_of(range))) {
        fold_vector_motion(sums, range);
    } else if (h->end == h->position + 1) {
        fold_scalar_motion(sums, range, false);
    } else {
        fold_scalar_motion(sums, range, true);
    }
    if (range.end == range.block->inputs->frames) {
        close_block(sums);
    }
}

INLINE double total(const motion_sums *sums, sum_name name, int lane)
{
    return sums->sum[name][lane] + sums->block_sum[name][lane];
}

INLINE double overshoot_up_of(const motion_sums *sums, frame_range range, int lane)
{
    return (void)range, total(sums, UP, lane);
}

INLINE double overshoot_down_of(const motion_sums *sums, frame_range range, int lane)
{
    return (void)range, total(sums, DOWN, lane);
}

INLINE double stop_count_of(const motion_sums *sums, frame_range range, int lane)
{
    return (void)range, total(sums, STOPS, lane);
}

INLINE double peak_speed_of(const motion_sums *sums, frame_range range, int lane)
{
    return sd_is_scalar(space_of(range)) ? sums->peak_speed[lane] : sqrt(sums->peak_speed[lane]);
}

INLINE double final_position_of(const motion_sums *sums, frame_range range, int lane)
{
    return (void)sums, range.block->history.position[range.end][lane];
}

// ---- peak_screen_speed ----

typedef struct {
    row peak;
} screen_speed_sums;

static void fold_screen_speed(screen_speed_sums *sums, frame_range range)
{
    const history h = range.block->history;
    const sd_space space = space_of(range);
    subtract(space, h.scratch, h.end, h.position, range.first, range.end);
    for (int at = 0; at < LANES; at += WIDTH) {
        wide peak = load(sums->peak + at);
        for (int frame = range.first; frame < range.end; frame++) {
            wide dt = load(range.block->inputs->dt[frame] + at);
            wide speed = divide(length_of(space, h.scratch, frame, at), dt);
            peak = larger(zero_unless(greater(dt, literal(0)), speed), peak);
        }
        store(sums->peak + at, peak);
    }
}

INLINE double peak_screen_speed_of(const screen_speed_sums *sums, frame_range range, int lane)
{
    return (void)range, sums->peak[lane];
}
