// Folds and reports whichever metrics of the table a sweep asks for.
#pragma once

#include "gaps.h"
#include "motion.h"
#include "reference.h"

// The sums of a row of followers.
typedef struct {
    void *of[SD_METRIC_COUNT];    // NULL for a metric that is not wanted
    size_t size[SD_METRIC_COUNT]; // 0 also for one that shares the fold of an earlier one
} metric_sums;

enum { ALWAYS_FOLDED = SD_METRIC_overshoot_up };

static metric_sums allocate_sums(workspace *memory, const sd_grid *grid, sd_space space)
{
#define LIST_FOLD(name, fold, long_name, units, traits) {#fold, sizeof(fold##_sums)},
    static const struct {
        const char *name;
        size_t size;
    } folds[] = {SD_METRICS(LIST_FOLD)};

    metric_sums sums = {{0}, {0}};
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        if (!grid->metrics[metric] && metric != ALWAYS_FOLDED) {
            continue;
        }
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

// A run that was ever NaN has NaN for its metrics, counts aside.
INLINE void write_metric(void *results, int64_t offset, int traits, double value, bool was_nan)
{
    if (traits & SD_COUNT) {
        ((int64_t *)results)[offset] = (int64_t)value;
    } else {
        ((double *)results)[offset] = was_nan ? NAN : value;
    }
}

// For a run that ends where the range does.
INLINE void report(const metric_sums *sums, frame_range range, int lane, int64_t offset)
{
    const motion_sums *motion = sums->of[ALWAYS_FOLDED];
    const bool was_nan = motion->was_nan[lane] != 0;
#define REPORT(name, fold, long_name, units, traits)                               \
    if (range.grid->metrics[SD_METRIC_##name]) {                                   \
        write_metric(range.grid->metrics[SD_METRIC_##name], offset, traits,        \
                     name##_of(sums->of[SD_METRIC_##name], range, lane), was_nan); \
    }
    SD_METRICS(REPORT)
}
