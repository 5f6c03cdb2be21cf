// Folds and reports whichever metrics of the table a sweep asks for.
#pragma once

#include "gaps.h"
#include "motion.h"
#include "reference.h"

// The sums of a row of followers.
typedef struct {
    void *of[SD_METRIC_COUNT];    // NULL for a metric that is not wanted
    size_t size[SD_METRIC_COUNT]; // 0 also for one that shares the fold of an earlier one
    double *result[SD_METRIC_COUNT]; // for each lane whose run has ended
} metric_sums;

enum { ALWAYS_FOLDED = SD_METRIC_overshoot_up };

static metric_sums allocate_sums(workspace *memory, const sd_grid *grid, sd_space space)
{
#define LIST_FOLD(name, fold, long_name, units, traits) {#fold, sizeof(fold##_sums)},
    static const struct {
        const char *name;
        size_t size;
    } folds[] = {SD_METRICS(LIST_FOLD)};

    metric_sums sums = {{0}, {0}, {0}};
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        if (!grid->metrics[metric] && metric != ALWAYS_FOLDED) {
            continue;
        }
        sums.result[metric] = allocate(memory, LANES, sizeof(double));
        for (int earlier = 0; earlier < metric; earlier++) {
            if (sums.of[earlier] && strcmp(folds[earlier].name, folds[metric].name) == 0) {
                sums.of[metric] = sums.of[earlier];
            }
        }
        if (!sums.of[metric]) {
            sums.of[metric] = allocate(memory, space.components, folds[metric].size);
            sums.size[metric] = (size_t)space.components * folds[metric].size;
        }
    }
    return sums;
}

INLINE void clear_sums(const metric_sums *sums)
{
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        if (sums->size[metric]) {
            memset(sums->of[metric], 0, sums->size[metric]);
        }
    }
}

INLINE bool wants_metric_with(const sd_grid *grid, int trait)
{
    bool wanted = false;
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        wanted |= grid->metrics[metric] && (sd_metric_traits(metric) & trait);
    }
    return wanted;
}

static void fold_all(const metric_sums *sums, frame_range range)
{
#define FOLD(name, fold, long_name, units, traits)      \
    if (sums->size[SD_METRIC_##name]) {                 \
        fold_##fold(sums->of[SD_METRIC_##name], range); \
    }
    SD_METRICS(FOLD)
}

INLINE bool wants_only_motion(const metric_sums *sums)
{
    bool others = false;
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        others |= metric != ALWAYS_FOLDED && sums->size[metric] > 0;
    }
    return !others;
}

// Without a branch, so that a loop of these is vectorised.
INLINE double pick(bool first, double a, double b)
{
    union { double number; uint64_t bits; } one = {a}, other = {b};
    one.bits = other.bits ^ ((one.bits ^ other.bits) & (0 - (uint64_t)first));
    return one.number;
}

// Takes the results of the runs that end where the range does, after `frames` of the block.
// A run that was ever NaN has NaN for its metrics, counts aside.
static void take_results(const metric_sums *sums, frame_range range, const row frames)
{
    const real *was_nan = ((const motion_sums *)sums->of[ALWAYS_FOLDED])->was_nan;
    const real now = (real)range.end;
#define TAKE_RESULT(name, fold, long_name, units, traits) \
    if (range.grid->metrics[SD_METRIC_##name]) { \
        double *restrict result = sums->result[SD_METRIC_##name]; \
        const fold##_sums *own = sums->of[SD_METRIC_##name]; \
        NOT_UNROLLED for (int lane = at; lane < at + WIDTH; lane++) { \
            const double value = name##_of(own, range, lane), earlier = result[lane]; \
            const bool lost = !((traits) & SD_COUNT) & (was_nan[lane] != 0); \
            result[lane] = pick(frames[lane] == now, pick(lost, NAN, value), earlier); \
        } \
    }
    for (int at = 0; at < LANES; at += WIDTH) {
        if (any(equal(load(frames + at), splat(now)))) {
            SD_METRICS(TAKE_RESULT)
        }
    }
}

enum { NO_RUN = -1 };

INLINE void write_result(const sd_grid *grid, int metric, int64_t cell, const double *values, int count)
{
    if (sd_metric_traits(metric) & SD_COUNT) {
        for (int i = 0; i < count; i++) {
            ((int64_t *)grid->metrics[metric])[cell + i] = (int64_t)values[i];
        }
    } else {
        memcpy((double *)grid->metrics[metric] + cell, values, (size_t)count * sizeof *values);
    }
}

// Copies each lane's results to its cell of the grid. Neighbours in both go together.
static void write_results(const metric_sums *sums, const sd_grid *grid, const int64_t cells[LANES])
{
    for (int at = 0; at < LANES; at += WIDTH) {
        int64_t scattered = cells[at] == NO_RUN;
        NOT_UNROLLED for (int i = 0; i < WIDTH; i++) {
            scattered |= (cells[at + i] - i) ^ cells[at];
        }
        for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
            if (!grid->metrics[metric]) {
                continue;
            }
            if (!scattered) {
                write_result(grid, metric, cells[at], sums->result[metric] + at, WIDTH);
            }
            for (int lane = at; scattered && lane < at + WIDTH; lane++) {
                if (cells[lane] != NO_RUN) {
                    write_result(grid, metric, cells[lane], sums->result[metric] + lane, 1);
                }
            }
        }
    }
}
