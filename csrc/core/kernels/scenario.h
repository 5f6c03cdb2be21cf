// The one scenario loop: it moves a row of followers through one block of a tape.
#pragma once

#include "angles.h"
#include "block.h"
#include "custom.h"
#include "exact.h"
#include "smoothers.h"

typedef struct {
    _Alignas(CACHE_LINE) row position;
    row velocity, target;
    row smooth_time, max_speed, speed, period;
    bool absent[LANES]; // the lane only fills its vector up
} followers;

INLINE void place_follower(followers *f, int lane, const sd_follower *follower)
{
    f->position[lane] = (stored)follower->position;
    f->velocity[lane] = (stored)follower->velocity;
    f->target[lane] = (stored)follower->target;
    f->smooth_time[lane] = (stored)follower->smooth_time;
    f->max_speed[lane] = (stored)follower->max_speed;
    f->speed[lane] = (stored)follower->speed;
    f->period[lane] = (stored)follower->period;
}

// A given target's first previous target is the first row of its signal.
INLINE void take_first_target(followers *f, const sd_scenario *scenario, const tape *played)
{
    if (scenario->targeting == SD_GIVEN) {
        memcpy(f->target, played->signal[0], sizeof(row));
    }
}

INLINE wide next_target(sd_targeting targeting, situation s, wide a, wide speed, wide dt)
{
    switch (targeting) {
    case SD_RELATIVE: return store(add(s.x, mul(a, speed)));
    case SD_ABSOLUTE: return store(add(s.p, mul(mul(a, speed), dt)));
    default: return a;
    }
}

typedef struct {
    sd_targeting targeting;
    bool angle, traced, steady, unlimited;
} rules;

typedef struct {
    const tape *played;
    followers *f;
    history *h;
    const sd_host *host;
} stage;

// Moves one vector of lanes through one frame.
INLINE situation play_frame(step_function *step, const prepared *c, rules r, stage on, int frame,
                            int at, situation s)
{
    wide a = load(on.played->signal[frame] + at);
    s.g = next_target(r.targeting, s, a, load(on.f->speed + at), c->dt);
    situation aimed = r.angle ? unwrap(s, load(on.f->period + at)) : s;

    outcome o = step(c, aimed);

    save(on.h->aim[frame] + at, aimed.g);
    save(on.h->position[frame + 1] + at, o.y);
    save(on.h->velocity[frame + 1] + at, o.u);
    if (r.traced) {
        save(on.h->target[frame] + at, s.g);
        save(on.h->guard[frame] + at, zero_unless(o.guard, literal(1)));
    }
    return (situation){.x = o.y, .v = o.u, .p = s.g};
}

INLINE prepared prepare_frame(prepare_function *prepare, rules r, stage on, int frame, int at)
{
    prepared c = prepare(load(on.f->smooth_time + at), load(on.f->max_speed + at),
                         load(on.played->dt[frame] + at));
    c.unlimited |= r.unlimited;
    c.site = (call_site){on.host, on.played->first_frame + frame, on.played->length + at,
                         on.f->absent + at};
    return c;
}

INLINE void play(prepare_function *prepare, step_function *step, rules r, stage on)
{
    const int frames = on.played->frames;
    prepared c[GROUPS];
    situation s[GROUPS];
    EACH_GROUP (group, at) {
        c[group] = prepare_frame(prepare, r, on, 0, at);
        s[group] = (situation){.x = load(on.f->position + at),
                               .v = load(on.f->velocity + at),
                               .p = load(on.f->target + at)};
        save(on.h->position[0] + at, s[group].x);
        save(on.h->velocity[0] + at, s[group].v);
    }
    for (int frame = 0; frame < frames; frame++) {
        EACH_GROUP (group, at) {
            if (!r.steady) {
                c[group] = prepare_frame(prepare, r, on, frame, at);
            }
            s[group] = play_frame(step, &c[group], r, on, frame, at, s[group]);
        }
    }
    EACH_GROUP (group, at) {
        save(on.f->position + at, s[group].x);
        save(on.f->velocity + at, s[group].v);
        save(on.f->target + at, s[group].p);
    }
}

// Copies of the loop with the rules built in, where that measures at least 10% faster.
INLINE void play_fastest(prepare_function *prepare, step_function *step, rules r, stage on)
{
    if (r.angle || r.traced || !r.steady) {
        r.unlimited = false;
        play(prepare, step, r, on);
    } else if (r.unlimited) {
        play(prepare, step, (rules){.targeting = r.targeting, .steady = true, .unlimited = true},
             on);
    } else {
        play(prepare, step, (rules){.targeting = r.targeting, .steady = true}, on);
    }
}

#define DEFINE_PLAY(step, prepare, vector_form, traits) \
    static void step##_play(rules r, stage on) { play_fastest(prepare, step, r, on); }
SD_SMOOTHERS(DEFINE_PLAY)

#define LIST_PLAY(step, prepare, vector_form, traits) step##_play,
static void (*const play_of[])(rules, stage) = {SD_SMOOTHERS(LIST_PLAY)};

// Whether m = S*T is infinite or NaN in every lane, so that the clamp does nothing.
INLINE bool unlimited(const followers *f)
{
    mask limited = never();
    for (int at = 0; at < LANES; at += WIDTH) {
        limited = either(limited, not_less(literal(0), load(f->smooth_time + at)));
        limited = either(limited, less(load(f->max_speed + at), literal(INFINITY)));
    }
    return !any(limited);
}

static void advance(const sd_scenario *scenario, bool traced, const tape *played, followers *f,
                    history *h)
{
    rules r = {scenario->targeting, scenario->angle, traced, played->steady, unlimited(f)};
    stage on = {played, f, h, &scenario->host};
    if (scenario->host.step) {
        r.steady = false; // each frame has a call site of its own
        play(prepare_custom, custom, r, on);
    } else {
        play_of[scenario->smoother](r, on);
    }
}
