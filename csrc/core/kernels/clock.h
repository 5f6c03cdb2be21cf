// Frame times, and where each run ends. Clocks keep time in double, in plain loops over lanes that
// the compiler vectorises.
#pragma once

#include "block.h"

typedef struct {
    _Alignas(CACHE_LINE) double numbers[SD_TIMING_NUMBERS][LANES];
    double duration[LANES];
    uint32_t key[2][LANES];              // from the seed
    double unrounded[LANES], due[LANES]; // a hitch's own time, and when its next one is due
    bool keeps_time;
} frame_clock;

// ---- Randomness: a hash of the seed and the frame's number, so no run depends on another ----

// The finalisers of SplitMix64 and MurmurHash3.
INLINE uint64_t scramble64(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

// From 0 up to 1. The part that each lane repeats is in 32 bits, which every back end can multiply.
INLINE double uniform(const frame_clock *clock, int lane, uint32_t scrambled_frame)
{
    uint32_t bits = (scrambled_frame ^ clock->key[0][lane]) * 0x85ebca6bU;
    bits = ((bits ^ (bits >> 13)) + clock->key[1][lane]) * 0xc2b2ae35U;
    bits ^= bits >> 16;
    return (int32_t)(bits >> 1) * 0x1p-31;
}

// ---- One frame of each timing ----

INLINE void tick_unsteady(const frame_clock *restrict clock, int64_t frame, real *restrict dt)
{
    const double *low = clock->numbers[0], *high = clock->numbers[1];
    uint32_t scrambled = (uint32_t)scramble64((uint64_t)frame);
    for (int lane = 0; lane < LANES; lane++) {
        double share = uniform(clock, lane, scrambled);
        dt[lane] = (stored)(low[lane] + ((high[lane] - low[lane]) * share));
    }
}

INLINE void tick_vsync(const frame_clock *restrict clock, int64_t frame, real *restrict dt)
{
    const double *refresh = clock->numbers[0], *miss = clock->numbers[1];
    uint32_t scrambled = (uint32_t)scramble64((uint64_t)frame);
    for (int lane = 0; lane < LANES; lane++) {
        double periods = uniform(clock, lane, scrambled) < miss[lane] ? 2 : 1;
        dt[lane] = (stored)(periods / refresh[lane]);
    }
}

// The long frame takes the place of the one that would start nearest each multiple of `every`.
// Its own time is never rounded, so that it is the same frame in every precision.
INLINE void tick_hitch(frame_clock *restrict clock, real *restrict dt)
{
    const double *usual = clock->numbers[0], *every = clock->numbers[1];
    const double *length = clock->numbers[2];
    for (int lane = 0; lane < LANES; lane++) {
        double next = usual[lane];
        double midpoint = clock->unrounded[lane] + (next / 2);
        if (midpoint >= clock->due[lane]) {
            next = length[lane];
            clock->due[lane] += every[lane];
        }
        clock->unrounded[lane] += next;
        dt[lane] = (stored)next;
    }
}

INLINE void tick_recorded(sd_series recording, int64_t frame, real *dt)
{
    real next = (stored)recording.data[frame % recording.count];
    for (int lane = 0; lane < LANES; lane++) {
        dt[lane] = next;
    }
}

// ---- Blocks ----

INLINE int64_t steady_length(stored duration, stored dt)
{
    double frames = rint((stored)((real)duration / (real)dt));
    return frames >= 0 && frames < 0x1p62 ? (int64_t)frames : 0;
}

INLINE void find_longest(tape *t)
{
    int64_t longest = 0;
    for (int lane = 0; lane < LANES; lane++) {
        longest = t->length[lane] > longest ? t->length[lane] : longest;
    }
    t->longest = longest;
}

// A lane without a schedule has no frames, and mimics lane 0 so that its numbers are harmless.
static void start_clock(frame_clock *clock, tape *blank, sd_timing timing,
                        const sd_schedule *const schedules[LANES], bool keep_time)
{
    blank->steady = timing == SD_STEADY;
    blank->first_frame = 0;
    blank->frames = 0;
    clock->keeps_time = keep_time || !blank->steady;

    for (int lane = 0; lane < LANES; lane++) {
        const sd_schedule *schedule = schedules[lane] ? schedules[lane] : schedules[0];
        blank->time[0][lane] = 0;
        if (blank->steady) {
            stored dt = (stored)schedule->timing[0];
            blank->dt[0][lane] = dt;
            blank->length[lane] = steady_length((stored)schedule->duration, dt);
        } else {
            uint64_t key = scramble64(scramble64(schedule->seed));
            clock->key[0][lane] = (uint32_t)key;
            clock->key[1][lane] = (uint32_t)(key >> 32);
            for (int i = 0; i < SD_TIMING_NUMBERS; i++) {
                clock->numbers[i][lane] = schedule->timing[i];
            }
            clock->duration[lane] = schedule->duration;
            clock->unrounded[lane] = 0;
            clock->due[lane] = schedule->timing[1];
            blank->length[lane] = UNKNOWN_LENGTH;
        }
        if (!schedules[lane]) {
            blank->length[lane] = 0;
        }
    }
    find_longest(blank);
    for (int frame = 1; blank->steady && frame < FRAMES; frame++) {
        memcpy(blank->dt[frame], blank->dt[0], sizeof(row));
    }
}

static void write_frame_times(frame_clock *clock, tape *next, const sd_scenario *scenario)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        int64_t number = next->first_frame + frame;
        real *dt = next->dt[frame];
        switch (scenario->timing) {
        case SD_STEADY: break;
        case SD_UNSTEADY: tick_unsteady(clock, number, dt); break;
        case SD_HITCH: tick_hitch(clock, dt); break;
        case SD_VSYNC: tick_vsync(clock, number, dt); break;
        case SD_RECORDED: tick_recorded(scenario->recorded_dt, number, dt); break;
        }
        for (int lane = 0; lane < LANES; lane++) {
            next->time[frame + 1][lane] = next->time[frame][lane] + next->dt[frame][lane];
        }
    }
}

// An unsteady run has the frames whose midpoint falls before its duration.
static void find_ends(const frame_clock *clock, tape *next)
{
    for (int lane = 0; lane < LANES; lane++) {
        double duration = clock->duration[lane];
        if (next->time[FRAMES][lane] < duration || next->length[lane] != UNKNOWN_LENGTH) {
            continue;
        }
        int frames = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            frames += next->time[frame][lane] + ((double)next->dt[frame][lane] / 2) < duration;
        }
        if (frames < FRAMES) {
            next->length[lane] = next->first_frame + frames;
        }
    }
    find_longest(next);
}

INLINE int frames_left(const tape *next)
{
    return fewer(next->longest - next->first_frame, FRAMES);
}

// Moves the tape on to the next block. False once every run has ended.
// A run that ended with the block before may be found out only now, so a block can be empty.
static bool wind_clock(frame_clock *clock, tape *next, const sd_scenario *scenario)
{
    next->first_frame += next->frames;
    if (frames_left(next) == 0) {
        return false;
    }
    if (clock->keeps_time) {
        memmove(next->time[0], next->time[next->frames], sizeof next->time[0]);
        write_frame_times(clock, next, scenario);
    }
    if (!next->steady) {
        find_ends(clock, next);
    }
    next->frames = frames_left(next);
    return true;
}
