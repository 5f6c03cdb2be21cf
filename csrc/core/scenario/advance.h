// Plays one block with whichever smoother the scenario has.
#pragma once

#include "at_rest.h"
#include "loop.h"
#include "user_step.h"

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

// False if the host wants the call to end.
static bool advance(const block_context *block, bool traced)
{
    const sd_scenario *scenario = block->scenario;
    const sd_space space = scenario->space;
    const loop_options options = {space, scenario->targeting, traced, block->inputs->steady,
                                  unlimited(block->followers)};
    if (scenario->host.step) {
        if (!play_user_steps(block)) {
            return false;
        }
    } else if (!sd_is_scalar(space)) {
        play_vectors(options, *block);
    } else if (!block->followers->at_rest || !stay_at_rest(block)) {
        play_scalars_of[scenario->smoother](options, *block);
        if (options.steady && space.kind == SD_LINE && !traced) {
            note_rest(block);
        }
    }
    return keep_going(&scenario->host, (int64_t)block->inputs->frames * LANES * space.components);
}
