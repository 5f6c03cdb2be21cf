// The one scenario loop: it moves a row of followers through one block, in any space.
#pragma once

#include "block.h"

INLINE wide next_target(sd_targeting targeting, situation s, wide a, wide speed, wide dt)
{
    switch (targeting) {
    case SD_RELATIVE: return rounded(add(s.x, mul(a, speed)));
    case SD_ABSOLUTE: return rounded(add(s.p, mul(mul(a, speed), dt)));
    default: return a;
    }
}

// The loop is inlined, so whichever of these a caller fixes cost nothing.
typedef struct {
    sd_space space;
    sd_targeting targeting;
    bool traced, steady, unlimited;
} loop_options;

// What the loop works on. For scalars these are local arrays, which end up in registers.
typedef struct {
    char *constants; // the smoother's, for each group
    size_t constants_size;
    component *parts; // all the components of each group
    row *signal;
} loop_state;

INLINE void move_targets(sd_targeting targeting, ptrdiff_t count, const block_context *block,
                         loop_state loop, int frame)
{
    EACH_GROUP (group, at) {
        wide speed = load(block->followers->speed + at), dt = load(block->inputs->dt[frame] + at);
        for (ptrdiff_t c = 0; c < count; c++) {
            situation *s = &loop.parts[(group * count) + c].s;
            s->g = next_target(targeting, *s, load(row_of(loop.signal, c, frame) + at), speed, dt);
        }
    }
}

// The groups' steps stand together, with no branch or store between them. The compiler can then
// interleave them, which a processor cannot do for itself across so many instructions.
INLINE void play_frame(step_function *step, loop_options options, const block_context *block,
                       loop_state loop, int frame)
{
    const ptrdiff_t count = options.space.components;
    const history h = block->history;
    if (options.targeting == SD_RELATIVE) { // the usual one is spared a test in each group
        move_targets(SD_RELATIVE, count, block, loop, frame);
    } else {
        move_targets(options.targeting, count, block, loop, frame);
    }
    wide first_target[GROUPS]; // as it was before an angle's aim moved it
    EACH_GROUP (group, at) {
        component *parts = loop.parts + (group * count);
        first_target[group] = parts->s.g;
        parts->s = aim(options.space, parts->s, block->followers->period + at);
        for (ptrdiff_t c = 0; c < count; c++) {
            store(row_of(h.aim, c, frame) + at, parts[c].s.g);
        }
    }

    EACH_GROUP (group, at) {
        step_in_space(options.space, step, loop.constants + (group * loop.constants_size),
                      loop.parts + (group * count));
    }

    EACH_GROUP (group, at) {
        component *parts = loop.parts + (group * count);
        parts->s.g = first_target[group];
        for (ptrdiff_t c = 0; c < count; c++) {
            const outcome o = parts[c].o;
            store(row_of(h.position, c, frame + 1) + at, o.y);
            store(row_of(h.velocity, c, frame + 1) + at, o.u);
            if (options.traced) {
                store(row_of(h.target, c, frame + 1) + at, parts[c].s.g);
                store(row_of(h.guard, c, frame) + at, zero_unless(o.guard, literal(1)));
            }
            parts[c].s = (situation){.x = o.y, .v = o.u, .p = parts[c].s.g};
        }
    }
}

INLINE void play(prepare_function *prepare, step_function *step, loop_options options,
                 const block_context *block, loop_state loop)
{
    const ptrdiff_t count = options.space.components;
    const int frames = block->inputs->frames;
    const followers *f = block->followers;
    follower_state *state = f->state;
    parameters given[GROUPS]; // held here, so that what does not depend on dt leaves the loop
    EACH_GROUP (group, at) {
        given[group] = (parameters){.T = load(f->smooth_time + at),
                                    .S = load(f->max_speed + at),
                                    .dt = load(block->inputs->dt[0] + at),
                                    .z = load(f->damping_ratio + at),
                                    .unlimited = options.unlimited,
                                    .resources = block->resources};
        prepare(loop.constants + (group * loop.constants_size), given[group]);
        for (ptrdiff_t c = 0; c < count; c++) {
            const situation s = {.x = load(state[c].position + at),
                                 .v = load(state[c].velocity + at),
                                 .p = load(state[c].target + at)};
            loop.parts[(group * count) + c].s = s;
            store(row_of(block->history.position, c, 0) + at, s.x);
            store(row_of(block->history.velocity, c, 0) + at, s.v);
        }
    }
    for (int frame = 0; frame < frames; frame++) {
        if (!options.steady) {
            EACH_GROUP (group, at) {
                given[group].dt = load(block->inputs->dt[frame] + at);
                prepare(loop.constants + (group * loop.constants_size), given[group]);
            }
        }
        play_frame(step, options, block, loop, frame);
    }
    EACH_GROUP (group, at) {
        for (ptrdiff_t c = 0; c < count; c++) {
            const situation s = loop.parts[(group * count) + c].s;
            store(state[c].position + at, s.x);
            store(state[c].velocity + at, s.v);
            store(state[c].target + at, s.p);
        }
    }
}

// ---- The loop, compiled for each use ----

// Copies with the options built in, where that measures about 10% faster.
// The portable back end does without, to keep the build short.
INLINE void play_scalars(prepare_function *prepare, step_function *step, loop_options options,
                         const block_context *block, loop_state loop)
{
    const sd_space line = {SD_LINE, 1};
    const bool plain = WIDTH > 1 && options.space.kind == SD_LINE && !options.traced;
    if (!plain || !(options.steady || options.unlimited)) {
        options.space.components = 1;
        options.unlimited = false;
        play(prepare, step, options, block, loop);
    } else if (!options.steady) {
        play(prepare, step, (loop_options){line, options.targeting, .unlimited = true}, block,
             loop);
    } else if (!options.unlimited) {
        play(prepare, step, (loop_options){line, options.targeting, .steady = true}, block, loop);
    } else {
        const loop_options simplest = {line, options.targeting, .steady = true, .unlimited = true};
        play(prepare, step, simplest, block, loop);
    }
}

// `block` is a copy, so that the compiler knows that no store changes its pointers.
#define DEFINE_PLAY(name, family, vector_form, traits)                        \
    static void name##_play(loop_options options, block_context block)        \
    {                                                                         \
        family##_constants constants[GROUPS];                                 \
        component parts[GROUPS];                                              \
        const loop_state loop = {(char *)constants, sizeof *constants, parts, \
                                 block.inputs->signal};                       \
        play_scalars(name##_prepare, name##_step, options, &block, loop);     \
    }
SD_SMOOTHERS(DEFINE_PLAY)

#define LIST_PLAY(name, family, vector_form, traits) name##_play,
static void (*const play_scalars_of[])(loop_options, block_context) = {SD_SMOOTHERS(LIST_PLAY)};

static void play_vectors(loop_options options, block_context block)
{
    const sd_smoother smoother = block.scenario->smoother;
    any_constants constants[GROUPS];
    const loop_state loop = {(char *)constants, sizeof *constants, block.parts,
                             block.inputs->signal};
    play(vector_form_of[smoother].prepare, vector_form_of[smoother].step, options, &block, loop);
}
