// Frame times, and where each run ends. Clocks keep time in double, in plain loops over lanes that
// the compiler vectorises.
#pragma once

#include "block.h"

typedef struct {
    _Alignas(CACHE_LINE) double numbers[SD_TIMING_NUMBERS][LANES];
    double duration[LANES];
    uint32_t key[2][LANES];              // from the seed
    double unrounded[LANES], due[LANES]; // a hitch's own time, and when its next one is due
    int32_t drawn[FRAMES][LANES];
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

// A whole number below DRAW_RANGE for each frame of a block. The part that each lane repeats is in
// 32 bits, which every back end can multiply.
#define DRAW_RANGE 0x1p31
static void draw(frame_clock *clock, int64_t first_frame)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        uint32_t scrambled = (uint32_t)scramble64((uint64_t)(first_frame + frame));
        for (int lane = 0; lane < LANES; lane++) {
            uint32_t bits = (scrambled ^ clock->key[0][lane]) * 0x85ebca6bU;
            bits = ((bits ^ (bits >> 13)) + clock->key[1][lane]) * 0xc2b2ae35U;
            clock->drawn[frame][lane] = (int32_t)((bits ^ (bits >> 16)) >> 1);
        }
    }
}

// ---- A block of each timing ----

static void fill_unsteady(const frame_clock *restrict clock, row *restrict dt)
{
    const double *low = clock->numbers[0], *high = clock->numbers[1];
    double unit[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        unit[lane] = (high[lane] - low[lane]) / DRAW_RANGE;
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            dt[frame][lane] = (stored)(low[lane] + (unit[lane] * clock->drawn[frame][lane]));
        }
    }
}

static void fill_vsync(const frame_clock *restrict clock, row *restrict dt)
{
    const double *refresh = clock->numbers[0], *miss = clock->numbers[1];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            double periods = clock->drawn[frame][lane] / DRAW_RANGE < miss[lane] ? 2 : 1;
            dt[frame][lane] = (stored)(periods / refresh[lane]);
        }
    }
}

// The long frame takes the place of the one that would start nearest each multiple of `every`.
// Its own time is never rounded, so that it is the same frame in every precision.
static void fill_hitch(frame_clock *restrict clock, row *restrict dt)
{
    const double *usual = clock->numbers[0], *every = clock->numbers[1];
    const double *length = clock->numbers[2];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            bool now = clock->unrounded[lane] + (usual[lane] / 2) >= clock->due[lane];
            double next = now ? length[lane] : usual[lane];
            clock->due[lane] += now ? every[lane] : 0;
            clock->unrounded[lane] += next;
            dt[frame][lane] = (stored)next;
        }
    }
}

static void fill_recorded(sd_series recording, int64_t first_frame, row *dt)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        real next = (stored)recording.data[(first_frame + frame) % recording.count];
        for (int lane = 0; lane < LANES; lane++) {
            dt[frame][lane] = next;
        }
    }
}

// ---- Blocks ----

INLINE int64_t steady_length(stored duration, stored dt)
{
    double frames = rint((stored)((real)duration / (real)dt));
    return frames >= 0 && frames < 0x1p62 ? (int64_t)frames : 0;
}

INLINE void find_longest(block_inputs *t)
{
    int64_t longest = 0;
    for (int lane = 0; lane < LANES; lane++) {
        longest = t->length[lane] > longest ? t->length[lane] : longest;
    }
    t->longest = longest;
}

// A lane without a schedule has no frames, and copies lane 0 so that its numbers are harmless.
static void start_clock(frame_clock *clock, block_inputs *inputs, sd_timing timing,
                        const sd_schedule *const schedules[LANES], bool keep_time)
{
    inputs->steady = timing == SD_STEADY;
    inputs->first_frame = 0;
    inputs->frames = 0;
    clock->keeps_time = keep_time || !inputs->steady;

    for (int lane = 0; lane < LANES; lane++) {
        const sd_schedule *schedule = schedules[lane] ? schedules[lane] : schedules[0];
        inputs->time[0][lane] = 0;
        if (inputs->steady) {
            stored dt = (stored)schedule->timing[0];
            inputs->dt[0][lane] = dt;
            inputs->length[lane] = steady_length((stored)schedule->duration, dt);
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
            inputs->length[lane] = UNKNOWN_LENGTH;
        }
        if (!schedules[lane]) {
            inputs->length[lane] = 0;
        }
    }
    find_longest(inputs);
    for (int frame = 1; inputs->steady && frame < FRAMES; frame++) {
        memcpy(inputs->dt[frame], inputs->dt[0], sizeof(row));
    }
}

static void write_frame_times(frame_clock *restrict clock, block_inputs *restrict next,
                              const sd_scenario *scenario)
{
    if (scenario->timing == SD_UNSTEADY || scenario->timing == SD_VSYNC) {
        draw(clock, next->first_frame);
    }
    switch (scenario->timing) {
    case SD_STEADY: break;
    case SD_UNSTEADY: fill_unsteady(clock, next->dt); break;
    case SD_HITCH: fill_hitch(clock, next->dt); break;
    case SD_VSYNC: fill_vsync(clock, next->dt); break;
    case SD_RECORDED: fill_recorded(scenario->recorded_dt, next->first_frame, next->dt); break;
    }
}

static void write_times(block_inputs *next)
{
    memmove(next->time[0], next->time[next->frames], sizeof next->time[0]);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            next->time[frame + 1][lane] = next->time[frame][lane] + next->dt[frame][lane];
        }
    }
}

// An unsteady run has the frames whose midpoint falls before its duration.
static void find_ends(const frame_clock *restrict clock, block_inputs *restrict next)
{
    double any_ends = 0;
    for (int lane = 0; lane < LANES; lane++) { // a quick look first: in most blocks none ends
        any_ends = next->time[FRAMES][lane] < clock->duration[lane] ? any_ends : 1;
    }
    if (any_ends == 0) {
        return;
    }
    double frames[LANES] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int lane = 0; lane < LANES; lane++) {
            double midpoint = next->time[frame][lane] + ((double)next->dt[frame][lane] / 2);
            frames[lane] += midpoint < clock->duration[lane] ? 1 : 0;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        bool ends = (frames[lane] < FRAMES) & (next->length[lane] == UNKNOWN_LENGTH);
        next->length[lane] = ends ? next->first_frame + (int)frames[lane] : next->length[lane];
    }
    find_longest(next);
}

INLINE int frames_left(const block_inputs *next)
{
    return fewer(next->longest - next->first_frame, FRAMES);
}

// Moves on to the next block. False once every run has ended.
// A run that ended with the block before may be found out only now, so a block can be empty.
static bool next_block(frame_clock *clock, block_inputs *next, const sd_scenario *scenario)
{
    next->first_frame += next->frames;
    if (frames_left(next) == 0) {
        return false;
    }
    if (clock->keeps_time) {
        write_frame_times(clock, next, scenario);
        write_times(next);
    }
    if (!next->steady) {
        find_ends(clock, next);
    }
    next->frames = frames_left(next);
    return true;
}
