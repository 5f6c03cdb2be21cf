// Inputs and given targets. All but the keys are functions of time, taken at each frame's end.
#pragma once

#include "clock.h"
#include "keys.h"

// sin(2 pi turns). The C library's sine differs between platforms in the last bit; this does not.
INLINE double sine_of_turns(double turns)
{
    const double two_pi = 6.283185307179586;
    double part = turns - rint(turns);
    double mirrored = copysign(0.5, part) - part;
    double angle = two_pi * (fabs(part) > 0.25 ? mirrored : part);
    double sum = 1;
    for (int n = 21; n > 1; n -= 2) { // Taylor's series, from its smallest term
        sum = 1 - (sum * (angle * angle) * (1.0 / (n * (n - 1))));
    }
    return angle * sum;
}

// Time never runs backward, so the search goes on from the sample where the last one ended.
INLINE double interpolate(const sd_scenario *scenario, double time, ptrdiff_t *cursor)
{
    const double *times = scenario->sample_times.data, *values = scenario->sample_values.data;
    const ptrdiff_t last = scenario->sample_times.count - 1;
    ptrdiff_t i = *cursor;
    while (i < last && times[i + 1] <= time) {
        i++;
    }
    *cursor = i;
    if (i == last) {
        return values[last];
    }
    double share = (time - times[i]) / (times[i + 1] - times[i]);
    return values[i] + ((values[i + 1] - values[i]) * share);
}

// All that is needed to write a tape.
typedef struct {
    tape tape;
    frame_clock clock;
    keys keys;
    double number[LANES]; // the one that a constant, a jump or a sine has
    ptrdiff_t cursor[LANES];
    double asked[FRAMES * LANES], answered[FRAMES * LANES];
} world;

// The host is asked for times within a run only: its function may be undefined past them.
static bool ask_host(world *w, const sd_host *host, int first_time, int frames)
{
    tape *next = &w->tape;
    int wanted[LANES];
    int count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        wanted[lane] = fewer(next->length[lane] - next->first_frame, frames);
        for (int frame = 0; frame < wanted[lane]; frame++) {
            w->asked[count++] = next->time[first_time + frame][lane];
        }
    }
    if (count > 0 && !host->sample(host->context, w->asked, w->answered, count)) {
        return false;
    }
    const double *answer = w->answered;
    for (int lane = 0; lane < LANES; lane++) {
        for (int frame = 0; frame < wanted[lane]; frame++) {
            next->signal[frame][lane] = (stored)*answer++;
        }
    }
    return true;
}

// Writes rows of the signal for the tape's rows of times from `first_time` on.
static bool sample_signal(world *w, const sd_scenario *scenario, int first_time, int frames)
{
    if (scenario->signal == SD_FUNCTION) {
        return ask_host(w, &scenario->host, first_time, frames);
    }
    for (int frame = 0; frame < frames; frame++) {
        const double *time = w->tape.time[first_time + frame];
        real *signal = w->tape.signal[frame];
        if (scenario->signal == SD_JUMP) {
            for (int lane = 0; lane < LANES; lane++) {
                signal[lane] = time[lane] >= w->number[lane] ? 1 : 0;
            }
        } else if (scenario->signal == SD_SINE) {
            for (int lane = 0; lane < LANES; lane++) {
                signal[lane] = (stored)sine_of_turns(w->number[lane] * time[lane]);
            }
        } else if (scenario->signal == SD_SAMPLES) {
            for (int lane = 0; lane < LANES; lane++) {
                if (w->tape.length[lane] > w->tape.first_frame) {
                    signal[lane] = (stored)interpolate(scenario, time[lane], &w->cursor[lane]);
                }
            }
        } else {
            for (int lane = 0; lane < LANES; lane++) {
                signal[lane] = (stored)w->number[lane];
            }
        }
    }
    return true;
}

// Under SD_GIVEN, leaves the target at time 0 in the tape's first row of the signal.
static bool start_world(world *w, const sd_scenario *scenario,
                        const sd_schedule *const schedules[LANES], bool keep_time)
{
    bool timeless = scenario->signal == SD_CONSTANT || scenario->signal == SD_KEY_CYCLE;
    start_clock(&w->clock, &w->tape, scenario->timing, schedules, keep_time || !timeless);
    for (int lane = 0; lane < LANES; lane++) {
        const double *numbers = (schedules[lane] ? schedules[lane] : schedules[0])->signal;
        start_keys(&w->keys, lane, numbers);
        w->number[lane] = numbers[0];
        w->cursor[lane] = 0;
    }
    return scenario->targeting != SD_GIVEN || sample_signal(w, scenario, 0, 1);
}

// To follow each wind_clock.
static bool write_signal(world *w, const sd_scenario *scenario)
{
    if (scenario->signal == SD_KEY_CYCLE) {
        press_keys(&w->keys, &w->tape);
        return true;
    }
    bool already_written = scenario->signal == SD_CONSTANT && w->tape.first_frame > 0;
    return already_written || sample_signal(w, scenario, 1, w->tape.frames);
}
