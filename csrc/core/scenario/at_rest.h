// Skips the blocks of scalar runs that have come to rest, where a history is kept.
//
// A run that settles on 0 sinks into subnormal numbers and may stay there, where some processors
// multiply a hundred times slower. If a steady frame changed nothing in any lane, the next one
// under the same signal will change nothing either.
#pragma once

#include "block.h"

// The state is the position, the velocity and the target, which on a line is the aim.
static void note_rest(const block_context *block)
{
    const history *h = &block->history;
    followers *f = block->followers;
    const int last = block->inputs->frames - 1;
    f->at_rest = last > 0 && same_bits(h->position[last + 1], h->position[last]) &&
                 same_bits(h->velocity[last + 1], h->velocity[last]) &&
                 same_bits(h->aim[last], h->aim[last - 1]);
    if (f->at_rest) {
        memcpy(f->state->resting_signal, block->inputs->signal[last], sizeof(row));
    }
}

// Whether nothing will move in this block.
INLINE bool stays_at_rest(const block_context *block)
{
    const followers *f = block->followers;
    bool resting = f->at_rest;
    for (int frame = 0; resting && frame < block->inputs->frames; frame++) {
        resting = same_bits(block->inputs->signal[frame], f->state->resting_signal);
    }
    return resting;
}

static void write_resting_history(const block_context *block)
{
    const history *h = &block->history;
    const follower_state *state = block->followers->state;
    for (int frame = 0; frame <= block->inputs->frames; frame++) {
        memcpy(h->position[frame], state->position, sizeof(row));
        memcpy(h->velocity[frame], state->velocity, sizeof(row));
        memcpy(h->aim[frame], state->target, sizeof(row));
    }
}
