// One run in the first lane, with every frame kept.
#pragma once

#include "scenario.h"
#include "signals.h"

typedef struct {
    world world;
    followers followers;
    history history;
} single_run;

static void record_block(const sd_trace *trace, const sd_scenario *scenario, const single_run *run)
{
    const tape *played = &run->world.tape;
    const history *h = &run->history;
    const int frames = fewer(trace->frames - played->first_frame, played->frames);
    for (int frame = 0; frame < frames; frame++) {
        ptrdiff_t i = played->first_frame + frame;
        real input = scenario->targeting == SD_GIVEN ? 0 : played->signal[frame][0];
        real aim = h->aim[frame][0];
        ((stored *)trace->dt)[i] = (stored)played->dt[frame][0];
        ((stored *)trace->input)[i] = (stored)input;
        ((stored *)trace->distance)[i] = (stored)(aim - h->position[frame][0]);
        ((stored *)trace->gap)[i] = (stored)(aim - h->position[frame + 1][0]);
        trace->guard[i] = h->guard[frame][0] != 0;

        trace->time[i + 1] = played->time[frame + 1][0];
        ((stored *)trace->position)[i + 1] = (stored)h->position[frame + 1][0];
        ((stored *)trace->velocity)[i + 1] = (stored)h->velocity[frame + 1][0];
        ((stored *)trace->target)[i + 1] = (stored)h->target[frame][0];
    }
}

static sd_status trace_run(const sd_scenario *scenario, const sd_schedule *schedule,
                           const sd_follower *follower, const sd_trace *trace)
{
    workspace space = allocate_workspace(sizeof(single_run));
    single_run *run = space.aligned;
    if (!run) {
        return SD_OUT_OF_MEMORY;
    }
    world *w = &run->world;
    followers *f = &run->followers;
    const sd_schedule *schedules[LANES] = {schedule};
    bool going = start_world(w, scenario, schedules, true);
    for (int lane = 0; lane < LANES; lane++) {
        place_follower(f, lane, follower);
    }
    take_first_target(f, scenario, &w->tape);

    trace->time[0] = 0;
    *(stored *)trace->position = (stored)f->position[0];
    *(stored *)trace->velocity = (stored)f->velocity[0];
    *(stored *)trace->target = (stored)f->target[0];
    while (going && wind_clock(&w->clock, &w->tape, scenario)) {
        going = write_signal(w, scenario);
        if (going) {
            advance(scenario, true, &w->tape, f, &run->history);
            record_block(trace, scenario, run);
            going = keep_going(scenario, w->tape.frames);
        }
    }
    return release_workspace(space, going);
}

static sd_status frame_times(const sd_scenario *scenario, const sd_schedule *schedule, double *dt,
                             ptrdiff_t *count)
{
    workspace space = allocate_workspace(sizeof(world));
    world *w = space.aligned;
    if (!w) {
        return SD_OUT_OF_MEMORY;
    }
    const sd_schedule *schedules[LANES] = {schedule};
    start_clock(&w->clock, &w->tape, scenario->timing, schedules, false);
    bool going = true;
    while (going && wind_clock(&w->clock, &w->tape, scenario)) {
        for (int frame = 0; dt && frame < w->tape.frames; frame++) {
            dt[w->tape.first_frame + frame] = w->tape.dt[frame][0];
        }
        going = keep_going(scenario, w->tape.frames);
    }
    *count = (ptrdiff_t)w->tape.length[0];
    return release_workspace(space, going);
}
