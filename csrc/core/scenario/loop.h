// The one scenario loop: it moves a row of followers through one block, in any space.
#pragma once

#include "folded_frame.h"

// Keeps what is asked for of a step, whose target was `target` before an angle's aim moved it.
INLINE void record_step(const loop_state *loop, const component *part, wide target, ptrdiff_t c,
                        int frame, int at)
{
    const history *h = &loop->history;
    store(row_of(h->aim, c, frame) + at, part->s.g);
    store(row_of(h->position, c, frame + 1) + at, part->o.y);
    store(row_of(h->velocity, c, frame + 1) + at, part->o.u);
    if (loop->options.output == FULL_HISTORY) {
        store(row_of(h->target, c, frame + 1) + at, target);
        store(row_of(h->guard, c, frame) + at, zero_unless(part->o.guard, literal(1)));
    }
}

// The groups' steps stand together, with no branch or store between them. The compiler can then
// interleave them, which a processor cannot do for itself across so many instructions.
INLINE void play_frame(const loop_state *loop, int frame)
{
    const sd_space space = loop->options.space;
    move_targets(loop, frame);
    wide unaimed[GROUPS]; // the first component's target, which is all that an aim can change
    EACH_GROUP (group, at) {
        situation *s = &parts_of(loop, group)->s;
        unaimed[group] = s->g;
        *s = aim(space, *s, loop->followers->period + at);
    }
    step_groups(loop);
    EACH_GROUP (group, at) {
        for (ptrdiff_t c = 0; c < space.components; c++) {
            component *part = parts_of(loop, group) + c;
            const wide target = c == 0 ? unaimed[group] : part->s.g;
            record_step(loop, part, target, c, frame, at);
            part->s = (situation){.x = part->o.y, .v = part->o.u, .p = target};
        }
    }
}

INLINE void prepare_groups(const loop_state *loop, parameters given[GROUPS], int frame)
{
    EACH_GROUP (group, at) {
        given[group].dt = load(loop->dt[frame] + at);
        loop->smoother.prepare(constants_of(loop, group), given[group]);
    }
}

INLINE void play(loop_smoother smoother, loop_options options, const block_context *block,
                 const loop_task *given_task)
{
    const loop_task task = *given_task;
    const followers *f = block->followers;
    const block_inputs *inputs = block->inputs;
    const bool relative = block->scenario->targeting == SD_RELATIVE;
    const loop_state loop = {options, smoother, task, relative, f, inputs->dt, block->history};
    follower_state *state = f->state;
    const bool steady = inputs->steady;
    parameters given[GROUPS]; // held here, so that what does not depend on dt leaves the loop
    wide peak_speed[GROUPS];
    EACH_GROUP (group, at) {
        given[group] = (parameters){.T = load(f->smooth_time + at),
                                    .S = load(f->max_speed + at),
                                    .z = load(f->damping_ratio + at),
                                    .unlimited = options.unlimited,
                                    .resources = block->resources};
        for (ptrdiff_t c = 0; c < options.space.components; c++) {
            const situation s = {.x = load(state[c].position + at),
                                 .v = load(state[c].velocity + at),
                                 .p = load(state[c].target + at)};
            parts_of(&loop, group)[c].s = s;
            if (options.output != FOLD) {
                store(row_of(loop.history.position, c, task.first) + at, s.x);
                store(row_of(loop.history.velocity, c, task.first) + at, s.v);
            }
        }
        if (options.output == FOLD) {
            peak_speed[group] = load(task.sums->peak_speed + at);
        }
    }
    // Written so that each copy of the loop has `prepare` once, which keeps the build short.
    for (int frame = task.first; frame < task.end;) {
        prepare_groups(&loop, given, frame);
        const int same_dt_until =
            options.steady || (steady && options.output != FOLD) ? task.end : frame + 1;
        do {
            if (options.output == FOLD) {
                frame = play_folded_frame(&loop, peak_speed, frame);
            } else {
                play_frame(&loop, frame++);
            }
        } while (frame < same_dt_until);
    }
    EACH_GROUP (group, at) {
        for (ptrdiff_t c = 0; c < options.space.components; c++) {
            const situation s = parts_of(&loop, group)[c].s;
            store(state[c].position + at, s.x);
            store(state[c].velocity + at, s.v);
            store(state[c].target + at, s.p);
        }
        if (options.output == FOLD) {
            store(task.sums->peak_speed + at, peak_speed[group]);
        }
    }
}
