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

INLINE bool wants_only_motion(const metric_sums *sums)
{
    bool others = false;
    for (int metric = 0; metric < SD_METRIC_COUNT; metric++) {
        others |= metric != ALWAYS_FOLDED && sums->size[metric] > 0;
    }
    return !others;
}

// Runs that end where a range does, and where in the results each belongs.
typedef struct {
    int count;
    int lane[LANES];
    int64_t offset[LANES];
} ended_runs;

// A run that was ever NaN has NaN for its metrics, counts aside.
INLINE void write_metric(void *results, int64_t offset, int traits, double value, real was_nan)
{
    if (traits & SD_COUNT) {
        ((int64_t *)results)[offset] = (int64_t)value;
    } else {
        ((double *)results)[offset] = was_nan != 0 ? NAN : value;
    }
}

INLINE void report_runs(const metric_sums *sums, frame_range range, const ended_runs *runs,
                        bool consecutive)
{
    const motion_sums *motion = sums->of[ALWAYS_FOLDED];
    const int count = consecutive ? LANES : runs->count;
    const int64_t first = runs->offset[0];
#define REPORT(name, fold, long_name, units, traits)                                 \
    if (range.grid->metrics[SD_METRIC_##name]) {                                     \
        void *results = range.grid->metrics[SD_METRIC_##name];                       \
        const fold##_sums *own = sums->of[SD_METRIC_##name];                         \
        for (int i = 0; i < count; i++) {                                            \
            const int lane = consecutive ? i : runs->lane[i];                        \
            write_metric(results, consecutive ? first + i : runs->offset[i], traits, \
                         name##_of(own, range, lane), motion->was_nan[lane]);        \
        }                                                                            \
    }
    SD_METRICS(REPORT)
}

// A whole row that belongs side by side in the results is written with vector stores.
static void report(const metric_sums *sums, frame_range range, const ended_runs *runs)
{
    int64_t out_of_line = runs->count ^ LANES;
    for (int i = 0; i < runs->count; i++) {
        out_of_line |= (runs->offset[i] - i) ^ runs->offset[0];
    }
    if (out_of_line == 0) {
        report_runs(sums, range, runs, true);
    } else if (runs->count > 0) {
        report_runs(sums, range, runs, false);
    }
}
