// KeyCycle: a player holds one key, lets go, holds the opposite key, lets go, and so on.
#pragma once

#include "block.h"

enum { PHASES = 4 };

// The phases are a rotating queue: index 0 is the one under way.
typedef struct {
    _Alignas(CACHE_LINE) row length[PHASES];
    row goal[PHASES];
    row axis, held; // the input, and for how long this phase has run
    row change_velocity, snap;
    bool any_snap;
} keys;

INLINE void start_keys(keys *k, int lane, const double numbers[SD_SIGNAL_NUMBERS])
{
    const double positive = numbers[0], negative = numbers[1], neutral = numbers[2];
    const double length[PHASES] = {positive, neutral, negative, neutral};
    const real goal[PHASES] = {1, 0, -1, 0};
    for (int phase = 0; phase < PHASES; phase++) {
        k->length[phase][lane] = (stored)length[phase];
        k->goal[phase][lane] = goal[phase];
    }
    k->axis[lane] = k->held[lane] = 0;
    // Finite, so that a pause cannot make a NaN of instant keys.
    k->change_velocity[lane] = (stored)(numbers[3] < FLT_MAX ? numbers[3] : FLT_MAX);
    k->snap[lane] = (real)numbers[4];
    k->any_snap = (lane > 0 && k->any_snap) || numbers[4] != 0;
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

// Mathf.MoveTowards.
INLINE wide move_towards(wide a, wide goal, wide r)
{
    wide moved = rounded(add(a, choose(at_most(a, goal), r, negate(r))));
    return choose(at_most(magnitude(rounded(sub(goal, a))), r), goal, moved);
}

INLINE wide move_axis(const keys *k, int at, wide a, wide dt)
{
    wide goal = load(k->goal[0] + at);
    if (k->any_snap) {
        mask opposed = less(mul(a, mul(goal, load(k->snap + at))), literal(0));
        a = choose(opposed, literal(0), a);
    }
    return move_towards(a, goal, rounded(mul(load(k->change_velocity + at), dt)));
}

// Writes frames until a phase is over in some lane, and returns the frame that it got to.
// The keys advance after each frame, so a run's first input is always 0.
static int hold_keys(keys *restrict k, block_inputs *restrict next, int frame)
{
    wide axis[GROUPS], held[GROUPS];
    EACH_GROUP (group, at) {
        axis[group] = load(k->axis + at);
        held[group] = load(k->held + at);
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
            mask off_goal = never();
            EACH_GROUP (group, at) {
                axis[group] = move_axis(k, at, axis[group], load(next->dt[frame] + at));
                off_goal = either(off_goal, unequal(axis[group], load(k->goal[0] + at)));
            }
            moving = any(off_goal);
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
