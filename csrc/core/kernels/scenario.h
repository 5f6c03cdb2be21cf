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
    bool settled;       // the last frame changed nothing in any lane,
    row last_signal;    // under this signal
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
    f->settled = false;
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

INLINE void move_targets(sd_targeting targeting, stage on, int frame, situation s[GROUPS])
{
    EACH_GROUP (group, at) {
        wide a = load(on.played->signal[frame] + at), dt = load(on.played->dt[frame] + at);
        s[group].g = next_target(targeting, s[group], a, load(on.f->speed + at), dt);
    }
}

// The groups' steps stand together, with no branch or store between them. The compiler can then
// interleave them, which a processor cannot do for itself across so many instructions.
INLINE void play_frame(step_function *step, const prepared c[GROUPS], rules r, stage on, int frame,
                       situation s[GROUPS])
{
    if (r.targeting == SD_RELATIVE) { // the usual one is spared a test in each group
        move_targets(SD_RELATIVE, on, frame, s);
    } else {
        move_targets(r.targeting, on, frame, s);
    }
    situation aimed[GROUPS];
    EACH_GROUP (group, at) {
        aimed[group] = r.angle ? unwrap(s[group], load(on.f->period + at)) : s[group];
        save(on.h->aim[frame] + at, aimed[group].g);
    }

    outcome o[GROUPS];
    EACH_GROUP (group, at) {
        o[group] = step(&c[group], aimed[group]);
    }

    EACH_GROUP (group, at) {
        save(on.h->position[frame + 1] + at, o[group].y);
        save(on.h->velocity[frame + 1] + at, o[group].u);
        if (r.traced) {
            save(on.h->target[frame] + at, s[group].g);
            save(on.h->guard[frame] + at, zero_unless(o[group].guard, literal(1)));
        }
        s[group] = (situation){.x = o[group].y, .v = o[group].u, .p = s[group].g};
    }
}

INLINE prepared prepare_frame(prepare_function *prepare, wide T, wide S, rules r, stage on,
                              int frame, int at)
{
    prepared c = prepare(T, S, load(on.played->dt[frame] + at));
    c.unlimited |= r.unlimited;
    c.site = (call_site){on.host, on.played->first_frame + frame, on.played->length + at,
                         on.f->absent + at};
    return c;
}

INLINE void play(prepare_function *prepare, step_function *step, rules r, stage on)
{
    const int frames = on.played->frames;
    wide T[GROUPS], S[GROUPS]; // held here, so that what depends on them alone leaves the loop
    prepared c[GROUPS];
    situation s[GROUPS];
    EACH_GROUP (group, at) {
        T[group] = load(on.f->smooth_time + at);
        S[group] = load(on.f->max_speed + at);
        c[group] = prepare_frame(prepare, T[group], S[group], r, on, 0, at);
        s[group] = (situation){.x = load(on.f->position + at),
                               .v = load(on.f->velocity + at),
                               .p = load(on.f->target + at)};
        save(on.h->position[0] + at, s[group].x);
        save(on.h->velocity[0] + at, s[group].v);
    }
    for (int frame = 0; frame < frames; frame++) {
        if (!r.steady) {
            EACH_GROUP (group, at) {
                c[group] = prepare_frame(prepare, T[group], S[group], r, on, frame, at);
            }
        }
        play_frame(step, c, r, on, frame, s);
    }
    EACH_GROUP (group, at) {
        save(on.f->position + at, s[group].x);
        save(on.f->velocity + at, s[group].v);
        save(on.f->target + at, s[group].p);
    }
}

// Copies of the loop with the rules built in, where that measures about 10% faster.
// The portable back end does without, to keep the build short.
INLINE void play_fastest(prepare_function *prepare, step_function *step, rules r, stage on)
{
    if (WIDTH == 1 || r.angle || r.traced || !(r.steady || r.unlimited)) {
        r.unlimited = false;
        play(prepare, step, r, on);
    } else if (!r.steady) {
        play(prepare, step, (rules){r.targeting, .unlimited = true}, on);
    } else if (!r.unlimited) {
        play(prepare, step, (rules){r.targeting, .steady = true}, on);
    } else {
        play(prepare, step, (rules){r.targeting, .steady = true, .unlimited = true}, on);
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

// ---- Runs that have come to rest ----
//
// A run that settles on 0 sinks into subnormal numbers and may stay there, where some processors
// multiply a hundred times slower. A frame that changes nothing will not do so the next time
// either.

INLINE bool same_bits(const row a, const row b)
{
    return memcmp((const void *)a, (const void *)b, sizeof(row)) == 0; // NOLINT: the bits are meant
}

// The state is the position, the velocity and the target, which is the aim where no angle wraps it.
static void note_rest(const tape *played, followers *f, const history *h)
{
    const int last = played->frames - 1;
    f->settled = last > 0 && same_bits(h->position[last + 1], h->position[last]) &&
                 same_bits(h->velocity[last + 1], h->velocity[last]) &&
                 same_bits(h->aim[last], h->aim[last - 1]);
    if (f->settled) {
        memcpy(f->last_signal, played->signal[last], sizeof(row));
    }
}

static bool stay_at_rest(const tape *played, const followers *f, history *h)
{
    for (int frame = 0; frame < played->frames; frame++) {
        if (!same_bits(played->signal[frame], f->last_signal)) {
            return false;
        }
    }
    for (int frame = 0; frame <= played->frames; frame++) {
        memcpy(h->position[frame], f->position, sizeof(row));
        memcpy(h->velocity[frame], f->velocity, sizeof(row));
    }
    for (int frame = 0; frame < played->frames; frame++) {
        memcpy(h->aim[frame], f->target, sizeof(row));
    }
    return true;
}

static void advance(const sd_scenario *scenario, bool traced, const tape *played, followers *f,
                    history *h)
{
    rules r = {scenario->targeting, scenario->angle, traced, played->steady, unlimited(f)};
    stage on = {played, f, h, &scenario->host};
    if (scenario->host.step) {
        r.steady = false; // each frame has a call site of its own
        play(prepare_custom, custom, r, on);
    } else if (!f->settled || !stay_at_rest(played, f, h)) {
        play_of[scenario->smoother](r, on);
        if (r.steady && !r.angle && !r.traced) {
            note_rest(played, f, h);
        }
    }
}
