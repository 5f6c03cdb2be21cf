// A frame of the scenario loop that keeps no history, but folds the default metrics of scalars.
//
// In most frames no guard fires and no metric but the peak speed changes. So a frame is first
// stepped without the guard, and the rest is done only if that step shows an event.
#pragma once

#include "loop_state.h"

INLINE void guard_and_fold(const loop_state *loop)
{
    motion_sums *sums = loop->task.sums;
    mask nan[GROUPS], any_nan = never();
    EACH_GROUP (group, at) {
        component *part = parts_of(loop, group);
        if (loop->smoother.unguarded) { // the compiler reuses what the two steps have in common
            loop->smoother.step(constants_of(loop, group), 1, part);
        }
        motion_so_far m = load_motion(sums, at, equal(part->s.v, literal(0)));
        fold_frame(&m, part->s.x, part->s.g, part->o.y, part->o.u);
        store_motion(sums, at, m);
        nan[group] = m.nan;
        any_nan = either(any_nan, m.nan);
    }
    if (RARELY(any(any_nan))) {
        EACH_GROUP (group, at) {
            note_nan(sums, at, nan[group]);
        }
    }
}

INLINE bool changed_nothing(const loop_state *loop)
{
    mask changed = unlike_bits(parts_of(loop, 0)->o.u, parts_of(loop, 0)->s.v);
    if (any(changed)) { // a quick look first
        return false;
    }
    EACH_GROUP (group, at) {
        const situation s = parts_of(loop, group)->s;
        const outcome o = parts_of(loop, group)->o;
        changed = either(changed, either(unlike_bits(o.y, s.x), unlike_bits(o.u, s.v)));
        if (loop->smoother.traits & SD_PREVIOUS) {
            changed = either(changed, unlike_bits(s.g, s.p));
        }
    }
    return !any(changed);
}

// Returns the next frame to play. It passes over those that would stay at rest, as at_rest.h
// explains.
INLINE int play_folded_frame(const loop_state *loop, wide peak_speed[GROUPS], int frame)
{
    const loop_smoother *smoother = &loop->smoother;
    move_targets(loop, frame);
    if (!smoother->unguarded) {
        step_groups(loop);
    }
    mask eventful = never();
    EACH_GROUP (group, at) {
        component *part = parts_of(loop, group);
        if (smoother->unguarded) {
            smoother->unguarded(constants_of(loop, group), 1, part);
        }
        eventful = either(eventful, is_eventful(part->s.x, part->s.g, part->o.y, part->o.u));
    }
    frame++;
    if (RARELY(any(eventful))) {
        guard_and_fold(loop);
        if (loop->options.steady && changed_nothing(loop)) {
            row *drive = loop->task.drive;
            while (frame < loop->task.end && same_bits(drive[frame], drive[frame - 1])) {
                frame++;
            }
        }
    }
    EACH_GROUP (group, at) {
        component *part = parts_of(loop, group);
        peak_speed[group] = larger_size(magnitude(part->o.u), peak_speed[group]);
        part->s = (situation){.x = part->o.y, .v = part->o.u, .p = part->s.g};
    }
    return frame;
}
