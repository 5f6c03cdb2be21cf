// Independent steps of scalars or angles, a strip of the caller's arrays at a time.
#pragma once

#include "angles.h"
#include "exact.h"
#include "smoothers.h"
#include "strided.h"

enum { STRIP = 512 };

typedef struct {
    int count;
    bool angle;
    bool same_tuning; // T, S and dt are the same throughout
    const real *arguments[SD_ARGUMENT_COUNT];
    real *position, *velocity;
} strip;

INLINE void step_strip(prepare_function *prepare, step_function *step, strip work, bool same_tuning,
                       bool angle)
{
    const real *T = work.arguments[SD_SMOOTH_TIME];
    const real *S = work.arguments[SD_MAX_SPEED];
    const real *dt = work.arguments[SD_DT];
    prepared c = prepare(load(T), load(S), load(dt));

    for (int i = 0; i < work.count; i += WIDTH) {
        if (!same_tuning) {
            c = prepare(load(T + i), load(S + i), load(dt + i));
        }
        situation s = {.x = load(work.arguments[SD_CURRENT] + i),
                       .v = load(work.arguments[SD_VELOCITY] + i),
                       .g = load(work.arguments[SD_TARGET] + i),
                       .p = load(work.arguments[SD_PREVIOUS_TARGET] + i)};
        if (angle) {
            s = unwrap(s, load(work.arguments[SD_PERIOD] + i));
        }
        outcome o = step(&c, s);
        save(work.position + i, o.y);
        save(work.velocity + i, o.u);
    }
}

// The usual call gets a copy of the loop without its two branches.
INLINE void step_fastest(prepare_function *prepare, step_function *step, strip work)
{
    if (work.same_tuning && !work.angle) {
        step_strip(prepare, step, work, true, false);
    } else {
        step_strip(prepare, step, work, work.same_tuning, work.angle);
    }
}

#define DEFINE_STRIP(step, prepare, vector_form, traits) \
    static void step##_strip(const strip *work) { step_fastest(prepare, step, *work); }
SD_SMOOTHERS(DEFINE_STRIP)

#define LIST_STRIP(step, prepare, vector_form, traits) step##_strip,
static void (*const strip_of[])(const strip *) = {SD_SMOOTHERS(LIST_STRIP)};

// Whether lanes can be loaded from the array, or saved to it, without a copy.
INLINE bool usable_in_place(sd_array array, int count)
{
    return sizeof(stored) == sizeof(real) && array.stride == sizeof(real) && count % WIDTH == 0;
}

static void step_scalars(const sd_steps *steps)
{
    const sd_array *arguments = steps->arguments;
    const int argument_count = steps->angle ? SD_PERIOD + 1 : SD_PERIOD;
    _Alignas(CACHE_LINE) real copies[SD_ARGUMENT_COUNT][STRIP], position[STRIP], velocity[STRIP];
    strip work = {.angle = steps->angle,
                  .same_tuning = arguments[SD_SMOOTH_TIME].stride == 0 &&
                                 arguments[SD_MAX_SPEED].stride == 0 &&
                                 arguments[SD_DT].stride == 0};

    for (ptrdiff_t first = 0; first < steps->count; first += STRIP) {
        work.count = fewer(steps->count - first, STRIP);
        for (int i = 0; i < argument_count; i++) {
            const char *from = element(arguments[i], first, 0);
            if (usable_in_place(arguments[i], work.count)) {
                work.arguments[i] = (const real *)from;
            } else if (first == 0 || arguments[i].stride != 0) {
                gather(copies[i], from, arguments[i].stride, work.count);
                work.arguments[i] = copies[i];
            }
        }
        char *position_out = element(steps->position, first, 0);
        char *velocity_out = element(steps->velocity, first, 0);
        bool in_place = usable_in_place(steps->position, work.count) &&
                        usable_in_place(steps->velocity, work.count);
        work.position = in_place ? (real *)position_out : position;
        work.velocity = in_place ? (real *)velocity_out : velocity;

        strip_of[steps->smoother](&work);

        if (!in_place) {
            scatter(position_out, steps->position.stride, position, work.count);
            scatter(velocity_out, steps->velocity.stride, velocity, work.count);
        }
    }
}
