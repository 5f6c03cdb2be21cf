// The scenario loop, compiled for each smoother and for the uses whose speed matters most. Every
// copy lengthens the build, so the portable back end has only the general ones.
#pragma once

#include "loop.h"

enum { HAS_FAST_COPIES = WIDTH > 1, IS_FLOAT32 = sizeof(real) == sizeof(float) };

// Two copies, for a smoother that has a limit to leave out.
INLINE void play_and_fold(loop_smoother smoother, bool steady, const block_context *block,
                          const loop_task *task)
{
    const sd_space line = {SD_LINE, 1};
    if ((smoother.traits & SD_LIMIT) && (steady || IS_FLOAT32) && block->followers->unlimited) {
        play(smoother, (loop_options){line, FOLD, steady, true}, block, task);
    } else {
        play(smoother, (loop_options){line, FOLD, steady, false}, block, task);
    }
}

INLINE void play_scalars(loop_smoother smoother, const block_context *block, const loop_task *task)
{
    const sd_space space = {block->scenario->space.kind, 1};
    if (HAS_FAST_COPIES && task->output == FOLD && block->inputs->steady) {
        play_and_fold(smoother, true, block, task);
    } else if (HAS_FAST_COPIES && task->output == FOLD) {
        play_and_fold(smoother, false, block, task);
    } else if (HAS_FAST_COPIES && IS_FLOAT32 && task->output == HISTORY && space.kind == SD_LINE) {
        play(smoother, (loop_options){{SD_LINE, 1}, HISTORY, false, false}, block, task);
    } else {
        const loop_output output = task->output == HISTORY ? HISTORY : FULL_HISTORY;
        play(smoother, (loop_options){space, output, false, false}, block, task);
    }
}

INLINE void play_vectors(loop_smoother smoother, sd_space space, const block_context *block,
                         const loop_task *task)
{
    const loop_output output = task->output == HISTORY ? HISTORY : FULL_HISTORY;
    play(smoother, (loop_options){space, output, false, block->followers->unlimited}, block, task);
}

static void play_any_vectors(const block_context *block, const loop_task *task)
{
    const sd_scenario *scenario = block->scenario;
    any_constants constants[GROUPS];
    const loop_smoother smoother = {.prepare = vector_form_of[scenario->smoother].prepare,
                                    .step = vector_form_of[scenario->smoother].step,
                                    .constants = (char *)constants,
                                    .constants_size = sizeof *constants,
                                    .parts = block->parts};
    play_vectors(smoother, scenario->space, block, task);
}

#define DEFINE_PLAY(name, family, vector_form, traits)                                           \
    static void name##_play_scalars(const block_context *block, const loop_task *task)           \
    {                                                                                            \
        family##_constants constants[GROUPS];                                                    \
        component parts[GROUPS];                                                                 \
        play_scalars((loop_smoother){name##_prepare, name##_step,                                \
                                     unguarded_form(SD_SMOOTHER_##name),                         \
                                     row_form(SD_SMOOTHER_##name), traits, (char *)constants,    \
                                     sizeof *constants, parts},                                  \
                     block, task);                                                               \
    }                                                                                            \
    static void name##_play_vectors(const block_context *block, const loop_task *task)           \
    {                                                                                            \
        const sd_space space = {SD_VECTOR, 3};                                                   \
        if (HAS_FAST_COPIES && IS_FLOAT32 && ((traits) & SD_VECTORS) &&                          \
            block->scenario->space.components == space.components) {                             \
            family##_constants constants[GROUPS];                                                \
            component parts[GROUPS * 3];                                                         \
            play_vectors((loop_smoother){name##_prepare_vectors, name##_step_inline, NULL, NULL, \
                                         traits, (char *)constants, sizeof *constants, parts},   \
                         space, block, task);                                                    \
        } else {                                                                                 \
            play_any_vectors(block, task);                                                       \
        }                                                                                        \
    }
SD_SMOOTHERS(DEFINE_PLAY)

INLINE void play_built_in(const block_context *block, int first, int end, loop_output output,
                          motion_sums *sums)
{
#define LIST_PLAY(name, family, vector_form, traits) {name##_play_vectors, name##_play_scalars},
    static void (*const copies[][2])(const block_context *,
                                     const loop_task *) = {SD_SMOOTHERS(LIST_PLAY)};
    const loop_task task = {first, end, output, sums, find_drive(block, first, end)};
    copies[block->scenario->smoother][sd_is_scalar(block->scenario->space)](block, &task);
}
