// Folds a history into metrics, so that a sweep never stores a trace.
#pragma once

#include "block.h"

typedef enum { UP, DOWN, STOPS, SUM_COUNT } sum_name;

typedef struct {
    // A block is summed in `real` and then added to a double, which keeps long runs accurate.
    _Alignas(CACHE_LINE) row block_sum[SUM_COUNT];
    double sum[SUM_COUNT][LANES];
    row peak_speed, last_gap, was_nan;
    row peak_screen_speed, max_gap;
    double squared_gap[LANES], unsettled_until[LANES];
    row seen, recent_gap, recent_change, recent_dt, recent_kink; // of frames that were no pause
    double squared_zigzag[LANES];
} tally;

// Some frames of a block, between two moments at which a run ends.
typedef struct {
    const tape *played;
    const history *h;
    int first, end;
} span;

INLINE wide gap_after(const history *h, int frame, int at)
{
    return store(sub(load(h->aim[frame] + at), load(h->position[frame + 1] + at)));
}

// The default metrics, in one pass.
static void fold_motion(tally *t, span s)
{
    const wide zero = literal(0);
    for (int at = 0; at < LANES; at += WIDTH) {
        wide up = load(t->block_sum[UP] + at);
        wide down = load(t->block_sum[DOWN] + at);
        wide stops = load(t->block_sum[STOPS] + at);
        wide peak_speed = load(t->peak_speed + at);
        wide x = load(s.h->position[s.first] + at);
        mask was_still = equal(load(s.h->velocity[s.first] + at), zero);
        mask nan = never();

        for (int frame = s.first; frame < s.end; frame++) {
            wide g = load(s.h->aim[frame] + at);
            wide y = load(s.h->position[frame + 1] + at);
            wide u = load(s.h->velocity[frame + 1] + at);
            mask still = equal(u, zero);
            up = add(up, positive_part(sub(y, larger(x, g))));
            down = add(down, positive_part(sub(smaller(x, g), y)));
            stops = add(stops, zero_unless(unless(still, was_still), literal(1)));
            peak_speed = larger(magnitude(u), peak_speed);
            nan = either(nan, either_nan(y, u));
            x = y;
            was_still = still;
        }
        save(t->block_sum[UP] + at, up);
        save(t->block_sum[DOWN] + at, down);
        save(t->block_sum[STOPS] + at, stops);
        save(t->peak_speed + at, peak_speed);
        save(t->last_gap + at, gap_after(s.h, s.end - 1, at));
        update(t->was_nan + at, nan, literal(1));
    }
}

static void fold_screen_speed(tally *t, span s)
{
    for (int at = 0; at < LANES; at += WIDTH) {
        wide peak = load(t->peak_screen_speed + at);
        for (int frame = s.first; frame < s.end; frame++) {
            wide dt = load(s.played->dt[frame] + at);
            wide moved = sub(load(s.h->position[frame + 1] + at), load(s.h->position[frame] + at));
            peak = larger(zero_unless(greater(dt, literal(0)), divide(magnitude(moved), dt)), peak);
        }
        save(t->peak_screen_speed + at, peak);
    }
}

static void fold_max_gap(tally *t, span s)
{
    for (int at = 0; at < LANES; at += WIDTH) {
        wide peak = load(t->max_gap + at);
        for (int frame = s.first; frame < s.end; frame++) {
            peak = larger(magnitude(gap_after(s.h, frame, at)), peak);
        }
        save(t->max_gap + at, peak);
    }
}

// In double, since the square of a float can be out of a float's range.
static void fold_squared_gap(tally *restrict t, span s)
{
    for (int frame = s.first; frame < s.end; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            double gap = (stored)(s.h->aim[frame][lane] - s.h->position[frame + 1][lane]);
            t->squared_gap[lane] += gap * gap * s.played->dt[frame][lane];
        }
    }
}

static void fold_settle_time(tally *t, span s, double tolerance)
{
    row until; // the block's last row at which the gap was too wide, or 0
    for (int at = 0; at < LANES; at += WIDTH) {
        wide last = literal(0);
        for (int frame = s.first; frame < s.end; frame++) {
            mask too_wide = greater(magnitude(gap_after(s.h, frame, at)), literal(tolerance));
            last = choose(too_wide, literal(frame + 1), last);
        }
        save(until + at, last);
    }
    for (int lane = 0; lane < LANES; lane++) {
        if (until[lane] > 0) {
            t->unsettled_until[lane] = s.played->time[(int)until[lane]][lane];
        }
    }
}

// A kink is how far a gap lies off the line through its two neighbours in time. A curve or a corner
// kinks one way; only shake kinks one way and then the other.
static void fold_jitter(tally *restrict t, span s)
{
    const wide zero = literal(0);
    for (int frame = s.first; frame < s.end; frame++) {
        row zigzag;
        for (int at = 0; at < LANES; at += WIDTH) {
            wide dt = load(s.played->dt[frame] + at), gap = gap_after(s.h, frame, at);
            wide dt_before = load(t->recent_dt + at), kink_before = load(t->recent_kink + at);
            wide change = sub(gap, load(t->recent_gap + at));
            wide turn = sub(mul(load(t->recent_change + at), dt), mul(change, dt_before));
            wide seen = load(t->seen + at);
            wide kink = zero_unless(equal(seen, literal(2)), divide(turn, add(dt_before, dt)));
            mask reversed = differ(less(kink, zero), less(kink_before, zero));
            mask moving = greater(dt, zero);
            wide size = smaller(magnitude(kink), magnitude(kink_before));
            save(zigzag + at, zero_unless(both(moving, reversed), size));

            update(t->seen + at, moving, smaller(add(seen, literal(1)), literal(2)));
            update(t->recent_gap + at, moving, gap);
            update(t->recent_change + at, moving, change);
            update(t->recent_dt + at, moving, dt);
            update(t->recent_kink + at, moving, kink);
        }
        for (int lane = 0; lane < LANES; lane++) {
            double size = zigzag[lane];
            t->squared_zigzag[lane] += size * size * s.played->dt[frame][lane];
        }
    }
}

INLINE bool metrics_need_time(const sd_grid *grid)
{
    return grid->metrics[SD_RMS_GAP] || grid->metrics[SD_SETTLE_TIME] || grid->metrics[SD_JITTER];
}

static void fold(tally *t, const sd_grid *grid, span s)
{
    fold_motion(t, s);
    if (grid->metrics[SD_PEAK_SCREEN_SPEED]) {
        fold_screen_speed(t, s);
    }
    if (grid->metrics[SD_MAX_GAP]) {
        fold_max_gap(t, s);
    }
    if (grid->metrics[SD_RMS_GAP]) {
        fold_squared_gap(t, s);
    }
    if (grid->metrics[SD_SETTLE_TIME]) {
        fold_settle_time(t, s, grid->tolerance);
    }
    if (grid->metrics[SD_JITTER]) {
        fold_jitter(t, s);
    }
}

static void close_block(tally *t)
{
    for (int name = 0; name < SUM_COUNT; name++) {
        for (int lane = 0; lane < LANES; lane++) {
            t->sum[name][lane] += t->block_sum[name][lane];
            t->block_sum[name][lane] = 0;
        }
    }
}

INLINE double total(const tally *t, sum_name name, int lane)
{
    return t->sum[name][lane] + t->block_sum[name][lane];
}

// For a run that ends where the span does.
INLINE double metric_value(sd_metric metric, const tally *t, span s, int lane, stored tolerance)
{
    switch (metric) {
    case SD_OVERSHOOT_UP: return total(t, UP, lane);
    case SD_OVERSHOOT_DOWN: return total(t, DOWN, lane);
    case SD_STOP_COUNT: return total(t, STOPS, lane);
    case SD_PEAK_SPEED: return t->peak_speed[lane];
    case SD_FINAL_POSITION: return s.h->position[s.end][lane];
    case SD_PEAK_SCREEN_SPEED: return t->peak_screen_speed[lane];
    case SD_FINAL_GAP: return t->last_gap[lane];
    case SD_MAX_GAP: return t->max_gap[lane];
    case SD_RMS_GAP: return sqrt(t->squared_gap[lane] / s.played->time[s.end][lane]);
    case SD_JITTER: return sqrt(t->squared_zigzag[lane] / s.played->time[s.end][lane]);
    default: return fabs(t->last_gap[lane]) > tolerance ? NAN : t->unsettled_until[lane];
    }
}

INLINE void report(const tally *t, const sd_grid *grid, span s, int lane, int64_t offset)
{
    const bool was_nan = t->was_nan[lane] != 0;
    UNROLLED for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        if (grid->metrics[metric]) {
            double value = metric_value(metric, t, s, lane, (stored)grid->tolerance);
            if (metric == SD_STOP_COUNT) {
                ((int64_t *)grid->metrics[metric])[offset] = (int64_t)value;
            } else {
                ((double *)grid->metrics[metric])[offset] = was_nan ? NAN : value;
            }
        }
    }
}
