// The scenario loop, compiled for each smoother and for the uses whose speed matters most. Every
// copy lengthens the build, so the portable back end has only the general ones.
#pragma once

#include "loop.h"

enum {
    HAS_FAST_COPIES = WIDTH > 1,
    IS_FLOAT32 = sizeof(real) == sizeof(float),
    // In doubles, folding within the loop measures slower than folding a history.
    FOLDS_IN_THE_LOOP = HAS_FAST_COPIES && IS_FLOAT32
};

// Two copies, for a smoother that has a limit to leave out.
INLINE void play_on_a_line(prepare_function *prepare, step_function *step, int traits,
                           loop_output output, bool steady, loop_memory memory,
                           const block_context *block, loop_task task)
{
    const sd_space line = {SD_LINE, 1};
    if ((traits & SD_LIMIT) && block->followers->unlimited) {
        play(prepare, step, (loop_options){line, output, steady, true}, memory, block, task);
    } else {
        play(prepare, step, (loop_options){line, output, steady, false}, memory, block, task);
    }
}

INLINE void play_scalars(prepare_function *prepare, step_function *step, int traits,
                         loop_memory memory, const block_context *block, loop_task task)
{
    const sd_space line = {SD_LINE, 1}, space = {block->scenario->space.kind, 1};
    if (FOLDS_IN_THE_LOOP && task.output == FOLD) {
        if (block->inputs->steady) {
            play_on_a_line(prepare, step, traits, FOLD, true, memory, block, task);
        } else {
            play_on_a_line(prepare, step, traits, FOLD, false, memory, block, task);
        }
    } else if (FOLDS_IN_THE_LOOP && task.output == HISTORY && space.kind == SD_LINE) {
        play(prepare, step, (loop_options){line, HISTORY, false, false}, memory, block, task);
    } else if (HAS_FAST_COPIES && !IS_FLOAT32 && task.output == HISTORY && space.kind == SD_LINE &&
               block->inputs->steady) {
        play_on_a_line(prepare, step, traits, HISTORY, true, memory, block, task);
    } else {
        const loop_output output = task.output == HISTORY ? HISTORY : FULL_HISTORY;
        play(prepare, step, (loop_options){space, output, false, false}, memory, block, task);
    }
}

INLINE void play_vectors(prepare_function *prepare, step_function *step, sd_space space,
                         loop_memory memory, const block_context *block, loop_task task)
{
    const loop_output output = task.output == HISTORY ? HISTORY : FULL_HISTORY;
    const loop_options options = {space, output, false, block->followers->unlimited};
    play(prepare, step, options, memory, block, task);
}

static void play_any_vectors(const block_context *block, loop_task task)
{
    const sd_scenario *scenario = block->scenario;
    any_constants constants[GROUPS];
    play_vectors(vector_form_of[scenario->smoother].prepare,
                 vector_form_of[scenario->smoother].step, scenario->space,
                 (loop_memory){(char *)constants, sizeof *constants, block->parts}, block, task);
}

#define DEFINE_PLAY(name, family, vector_form, traits)                                            \
    static void name##_play_scalars(const block_context *block, loop_task task)                   \
    {                                                                                             \
        family##_constants constants[GROUPS];                                                     \
        component parts[GROUPS];                                                                  \
        const loop_memory memory = {(char *)constants, sizeof *constants, parts};                 \
        play_scalars(name##_prepare, name##_step, traits, memory, block, task);                   \
    }                                                                                             \
    static void name##_play_vectors(const block_context *block, loop_task task)                   \
    {                                                                                             \
        const sd_space space = {SD_VECTOR, 3};                                                    \
        if (HAS_FAST_COPIES && IS_FLOAT32 && ((traits) & SD_VECTORS) &&                           \
            block->scenario->space.components == space.components) {                              \
            family##_constants constants[GROUPS];                                                 \
            component parts[GROUPS * 3];                                                          \
            const loop_memory memory = {(char *)constants, sizeof *constants, parts};             \
            play_vectors(name##_prepare_vectors, name##_step_inline, space, memory, block, task); \
        } else {                                                                                  \
            play_any_vectors(block, task);                                                        \
        }                                                                                         \
    }
SD_SMOOTHERS(DEFINE_PLAY)

static void play_built_in(const block_context *block, loop_task task)
{
#define LIST_PLAY(name, family, vector_form, traits) {name##_play_vectors, name##_play_scalars},
    static void (*const copies[][2])(const block_context *, loop_task) = {SD_SMOOTHERS(LIST_PLAY)};
    copies[block->scenario->smoother][sd_is_scalar(block->scenario->space)](block, task);
}
