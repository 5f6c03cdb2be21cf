// From a block's signal to each frame's target.
#pragma once

#include "block.h"

// What drives these frames: the input under relative targeting, and otherwise the target itself.
// Absolute targets are worked out here, in the history, since they do not depend on the follower.
static row *find_drive(const block_context *block, int first, int end)
{
    const block_inputs *inputs = block->inputs;
    const followers *f = block->followers;
    if (block->scenario->targeting != SD_ABSOLUTE) {
        return inputs->signal;
    }
    row *targets = block->history.target;
    for (ptrdiff_t c = 0; c < block->scenario->space.components; c++) {
        memcpy(row_of(targets, c, first), f->state[c].target, sizeof(row));
        for (int frame = first; frame < end; frame++) {
            EACH_GROUP (group, at) {
                const wide a = load(row_of(inputs->signal, c, frame) + at);
                const wide move = mul(mul(a, load(f->speed + at)), load(inputs->dt[frame] + at));
                const wide p = load(row_of(targets, c, frame) + at);
                store(row_of(targets, c, frame + 1) + at, rounded(add(p, move)));
            }
        }
    }
    return targets + 1;
}

INLINE wide next_target(bool relative, wide x, wide drive, wide speed)
{
    return relative ? rounded(add(x, mul(drive, speed))) : drive;
}
