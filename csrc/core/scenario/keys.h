// KeyCycle: a player holds one key, lets go, holds the opposite key, lets go, and so on.
#pragma once

#include "block.h"
#include "schedules.h"

enum { PHASES = 4 };

// The phases are a rotating queue: index 0 is the one under way.
typedef struct {
    _Alignas(CACHE_LINE) row length[PHASES];
    row goal[PHASES];
    row axis, held; // the input, and for how long this phase has run
    row change_velocity, snap;
} keys;

static void start_keys(keys *restrict k, const lane_schedules *restrict schedules)
{
    enum { POSITIVE, NEGATIVE, NEUTRAL, CHANGE_VELOCITY, SNAP };
    const double (*numbers)[LANES] = schedules->signal;
    for (int lane = 0; lane < LANES; lane++) {
        k->length[0][lane] = (stored)numbers[POSITIVE][lane];
        k->length[2][lane] = (stored)numbers[NEGATIVE][lane];
        k->length[1][lane] = k->length[3][lane] = (stored)numbers[NEUTRAL][lane];
        k->change_velocity[lane] = (stored)numbers[CHANGE_VELOCITY][lane];
        k->snap[lane] = (real)numbers[SNAP][lane];
    }
    EACH_GROUP (group, at) {
        const real goals[PHASES] = {1, 0, -1, 0};
        for (int phase = 0; phase < PHASES; phase++) {
            store(k->goal[phase] + at, splat(goals[phase]));
        }
        store(k->axis + at, splat(0));
        store(k->held + at, splat(0));
        // Finite, so that a pause cannot make a NaN of instant keys.
        store(k->change_velocity + at, smaller(load(k->change_velocity + at), splat(FLT_MAX)));
    }
}

INLINE void rotate_queue(row queue[PHASES], int at, mask where)
{
    wide first = load(queue[0] + at);
    for (int phase = 0; phase < PHASES; phase++) {
        wide next = phase + 1 < PHASES ? load(queue[phase + 1] + at) : first;
        store_where(queue[phase] + at, where, next);
    }
}

// Phases of no length are passed over. One round is enough, unless they all are so.
static void next_phase(keys *k, int at)
{
    for (int turn = 0; turn < PHASES; turn++) {
        mask over = at_most(load(k->length[0] + at), load(k->held + at));
        if (!any(over)) {
            break;
        }
        rotate_queue(k->length, at, over);
        rotate_queue(k->goal, at, over);
        store_where(k->held + at, over, literal(0));
    }
}

// Writes frames until a phase is over in some lane, and returns the frame that it got to.
// The keys advance after each frame, so a run's first input is always 0.
static int hold_keys(keys *restrict k, block_inputs *restrict next, int frame)
{
    wide axis[GROUPS], start[GROUPS], held[GROUPS], velocity[GROUPS];
    EACH_GROUP (group, at) {
        const wide goal = load(k->goal[0] + at), speed = load(k->change_velocity + at);
        axis[group] = load(k->axis + at);
        held[group] = load(k->held + at);
        // An input never passes its goal, so within a phase it snaps only once and never turns.
        const mask opposed = less(mul(axis[group], mul(goal, load(k->snap + at))), literal(0));
        start[group] = choose(opposed, literal(0), axis[group]);
        velocity[group] = choose(at_most(start[group], goal), speed, negate(speed));
    }
    row *signal = next->signal;
    bool moving = true; // in most frames the inputs rest at their goals
    mask over = never();
    for (; frame < next->frames && !any(over); frame++) {
        EACH_GROUP (group, at) {
            store(signal[frame] + at, axis[group]);
            held[group] = rounded(add(held[group], load(next->dt[frame] + at)));
            over = either(over, at_most(load(k->length[0] + at), held[group]));
        }
        if (moving) {
            mask on_the_way = never();
            EACH_GROUP (group, at) { // Mathf.MoveTowards
                const wide a = start[group], goal = load(k->goal[0] + at);
                const wide move = rounded(mul(velocity[group], load(next->dt[frame] + at)));
                const mask falls_short = less(magnitude(move), magnitude(rounded(sub(goal, a))));
                axis[group] = start[group] = choose(falls_short, rounded(add(a, move)), goal);
                on_the_way = either(on_the_way, falls_short);
            }
            moving = any(on_the_way);
        }
    }
    EACH_GROUP (group, at) {
        store(k->axis + at, axis[group]);
        store(k->held + at, held[group]);
    }
    return frame;
}

static void press_keys(keys *k, block_inputs *next)
{
    for (int frame = 0; frame < next->frames; frame = hold_keys(k, next, frame)) {
        for (int at = 0; at < LANES; at += WIDTH) {
            next_phase(k, at);
        }
    }
}
