// The caller's schedules, laid out with one in each lane.
#pragma once

#include "../spaces/rows.h"

typedef struct {
    _Alignas(CACHE_LINE) double timing[SD_TIMING_NUMBERS][LANES];
    double signal[SD_SIGNAL_NUMBERS][LANES];
    double duration[LANES];
    int64_t seed[LANES], offset[LANES], reference[LANES];
    int lanes_each; // a power of 2: each schedule is in that many lanes side by side
    int used;       // the later lanes repeat the last schedule, so that their numbers are harmless
} lane_schedules;

static void spread_column(void *lanes, sd_column column, ptrdiff_t first, int count, int lanes_each)
{
    enum { SIZE = sizeof(double) };
    const char *from = column.data + (first * column.stride);
    char *to = lanes;
    if (column.stride == 0 && first > 0) {
        return;
    }
    if (column.stride == SIZE && count == LANES) {
        memcpy(to, from, (size_t)LANES * SIZE);
        return;
    }
    for (int i = 0, lane = 0; lane < LANES; i++, from += column.stride) {
        int64_t bits = 0;
        memcpy(&bits, from, SIZE);
        const int end = column.stride == 0 || i == count - 1 ? LANES : lane + lanes_each;
        for (; lane < end; lane++) {
            memcpy(to + ((ptrdiff_t)lane * SIZE), &bits, SIZE);
        }
    }
}

// As many as fit, from `first` on. The first call is with 0, and later ones write only what varies.
static void spread_schedules(lane_schedules *lanes, const sd_schedules *all, ptrdiff_t first,
                             int lanes_each)
{
    const int count = fewer(all->count - first, LANES / lanes_each);
    lanes->lanes_each = lanes_each;
    lanes->used = count * lanes_each;
    for (int i = 0; i < SD_TIMING_NUMBERS; i++) {
        spread_column(lanes->timing[i], all->timing[i], first, count, lanes_each);
    }
    for (int i = 0; i < SD_SIGNAL_NUMBERS; i++) {
        spread_column(lanes->signal[i], all->signal[i], first, count, lanes_each);
    }
    spread_column(lanes->duration, all->duration, first, count, lanes_each);
    spread_column(lanes->seed, all->seed, first, count, lanes_each);
    spread_column(lanes->offset, all->offset, first, count, lanes_each);
    spread_column(lanes->reference, all->reference, first, count, lanes_each);
}
