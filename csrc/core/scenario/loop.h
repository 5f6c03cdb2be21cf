// The one scenario loop: it moves a row of followers through one block, in any space.
#pragma once

#include "../metrics/motion_sums.h"
#include "block.h"

INLINE wide next_target(sd_targeting targeting, situation s, wide a, wide speed, wide dt)
{
    switch (targeting) {
    case SD_RELATIVE: return rounded(add(s.x, mul(a, speed)));
    case SD_ABSOLUTE: return rounded(add(s.p, mul(mul(a, speed), dt)));
    default: return a;
    }
}

// What the loop is to do with each frame.
typedef enum {
    HISTORY,      // write the history's positions, velocities and aims
    FULL_HISTORY, // and its targets and guards
    FOLD          // write only the first and last states, and fold the default metrics
} loop_output;

typedef struct {
    int first, end; // the frames of the block to play
    loop_output output;
    motion_sums *sums; // for FOLD
} loop_task;

// The loop is inlined, so whichever of these a caller fixes cost nothing.
typedef struct {
    sd_space space;
    loop_output output;
    bool steady, unlimited; // known to be so
} loop_options;

// What the loop works on. Where they are local arrays, they end up in registers.
typedef struct {
    char *constants; // the smoother's, for each group
    size_t constants_size;
    component *parts; // all the components of each group
} loop_memory;

// The loop's own copies, so that the compiler knows that no store changes them.
typedef struct {
    loop_options options;
    loop_memory memory;
    sd_targeting targeting;
    const followers *followers;
    const row *dt;
    row *signal;
    history history;
    motion_sums *sums;
} loop_state;

INLINE component *parts_of(const loop_state *loop, int group)
{
    return loop->memory.parts + (group * loop->options.space.components);
}

INLINE void *constants_of(const loop_state *loop, int group)
{
    return loop->memory.constants + (group * loop->memory.constants_size);
}

INLINE void move_targets(sd_targeting targeting, const loop_state *loop, int frame)
{
    EACH_GROUP (group, at) {
        const wide speed = load(loop->followers->speed + at), dt = load(loop->dt[frame] + at);
        for (ptrdiff_t c = 0; c < loop->options.space.components; c++) {
            situation *s = &parts_of(loop, group)[c].s;
            s->g = next_target(targeting, *s, load(row_of(loop->signal, c, frame) + at), speed, dt);
        }
    }
}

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

// Only the peak speed stays in registers, since the other sums seldom change.
INLINE void fold_steps(const loop_state *loop, wide peak_speed[GROUPS])
{
    mask uneventful = always();
    EACH_GROUP (group, at) {
        const component part = *parts_of(loop, group);
        peak_speed[group] = larger_size(magnitude(part.o.u), peak_speed[group]);
        uneventful =
            both(uneventful, is_uneventful(part.s.x, part.s.v, part.s.g, part.o.y, part.o.u));
    }
    if (RARELY(any(unless(always(), uneventful)))) {
        EACH_GROUP (group, at) {
            const component part = *parts_of(loop, group);
            motion_so_far m = load_motion(loop->sums, at, equal(part.s.v, literal(0)));
            m.nan = either_nan(part.s.v, part.s.v);
            fold_frame(&m, part.s.x, part.s.g, part.o.y, part.o.u);
            store_motion(loop->sums, at, m);
        }
    }
}

// The groups' steps stand together, with no branch or store between them. The compiler can then
// interleave them, which a processor cannot do for itself across so many instructions.
INLINE void play_frame(step_function *step, const loop_state *loop, wide peak_speed[GROUPS],
                       int frame)
{
    const sd_space space = loop->options.space;
    if (loop->targeting == SD_RELATIVE) { // the usual one is spared a test in each group
        move_targets(SD_RELATIVE, loop, frame);
    } else {
        move_targets(loop->targeting, loop, frame);
    }
    wide unaimed[GROUPS]; // the first component's target, which is all that an aim can change
    EACH_GROUP (group, at) {
        situation *s = &parts_of(loop, group)->s;
        unaimed[group] = s->g;
        *s = aim(space, *s, loop->followers->period + at);
    }
    EACH_GROUP (group, at) {
        step_in_space(space, step, constants_of(loop, group), parts_of(loop, group));
    }
    if (loop->options.output == FOLD) {
        fold_steps(loop, peak_speed);
    }
    EACH_GROUP (group, at) {
        for (ptrdiff_t c = 0; c < space.components; c++) {
            component *part = parts_of(loop, group) + c;
            const wide target = c == 0 ? unaimed[group] : part->s.g;
            if (loop->options.output != FOLD) {
                record_step(loop, part, target, c, frame, at);
            }
            part->s = (situation){.x = part->o.y, .v = part->o.u, .p = target};
        }
    }
}

INLINE void prepare_groups(prepare_function *prepare, const loop_state *loop,
                           parameters given[GROUPS], int frame)
{
    EACH_GROUP (group, at) {
        given[group].dt = load(loop->dt[frame] + at);
        prepare(constants_of(loop, group), given[group]);
    }
}

INLINE void record_state(const loop_state *loop, situation s, ptrdiff_t c, int frame, int at)
{
    store(row_of(loop->history.position, c, frame) + at, s.x);
    store(row_of(loop->history.velocity, c, frame) + at, s.v);
}

INLINE void play(prepare_function *prepare, step_function *step, loop_options options,
                 loop_memory memory, const block_context *block, loop_task task)
{
    const followers *f = block->followers;
    const block_inputs *inputs = block->inputs;
    const loop_state loop = {
        options,        memory,   block->scenario->targeting, f, inputs->dt, inputs->signal,
        block->history, task.sums};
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
            record_state(&loop, s, c, task.first, at);
        }
        if (options.output == FOLD) {
            peak_speed[group] = load(task.sums->peak_speed + at);
        }
    }
    // Written so that each copy of the loop has `prepare` once, which keeps the build short.
    for (int frame = task.first; frame < task.end;) {
        prepare_groups(prepare, &loop, given, frame);
        const int same_dt_until =
            options.steady || (steady && options.output != FOLD) ? task.end : frame + 1;
        do {
            play_frame(step, &loop, peak_speed, frame);
        } while (++frame < same_dt_until);
    }
    EACH_GROUP (group, at) {
        for (ptrdiff_t c = 0; c < options.space.components; c++) {
            const situation s = parts_of(&loop, group)[c].s;
            store(state[c].position + at, s.x);
            store(state[c].velocity + at, s.v);
            store(state[c].target + at, s.p);
            record_state(&loop, s, c, task.end, at);
        }
        if (options.output == FOLD) {
            const wide v = parts_of(&loop, group)->s.v;
            store(task.sums->peak_speed + at, peak_speed[group]);
            store_where(task.sums->was_nan + at, either_nan(v, v), literal(1));
        }
    }
}
