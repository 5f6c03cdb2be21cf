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

#define LIST_STRIP(step, prepare, vector_form, traits) \
    {step##_strip, ((traits) & SD_PREVIOUS) != 0},
static const struct {
    void (*step)(const strip *);
    bool uses_previous;
} strip_of[] = {SD_SMOOTHERS(LIST_STRIP)};

// How a strip gets at one of the caller's arrays.
typedef enum { UNUSED, FIRST_ONLY, COPIED, IN_PLACE } route;

INLINE route route_to(sd_array array)
{
    return sizeof(stored) == sizeof(real) && array.stride == sizeof(real) ? IN_PLACE : COPIED;
}

INLINE route route_of_argument(const sd_steps *steps, int argument, bool same_tuning)
{
    if ((argument == SD_PERIOD && !steps->angle) ||
        (argument == SD_PREVIOUS_TARGET && !strip_of[steps->smoother].uses_previous)) {
        return UNUSED;
    }
    bool tuning = argument == SD_SMOOTH_TIME || argument == SD_MAX_SPEED || argument == SD_DT;
    return tuning && same_tuning ? FIRST_ONLY : route_to(steps->arguments[argument]);
}

static void step_scalars(const sd_steps *steps)
{
    const sd_array *arguments = steps->arguments;
    _Alignas(CACHE_LINE) real copies[SD_ARGUMENT_COUNT][STRIP], position[STRIP], velocity[STRIP];
    strip work = {.angle = steps->angle,
                  .same_tuning = arguments[SD_SMOOTH_TIME].stride == 0 &&
                                 arguments[SD_MAX_SPEED].stride == 0 &&
                                 arguments[SD_DT].stride == 0};
    const bool results_in_place =
        route_to(steps->position) == IN_PLACE && route_to(steps->velocity) == IN_PLACE;
    int longest = results_in_place ? 1 << 20 : STRIP; // only copies need a strip to be short
    route routes[SD_ARGUMENT_COUNT];
    for (int i = 0; i < SD_ARGUMENT_COUNT; i++) {
        routes[i] = route_of_argument(steps, i, work.same_tuning);
        longest = routes[i] == COPIED ? STRIP : longest;
    }

    for (ptrdiff_t first = 0; first < steps->count; first += work.count) {
        // The last few, which do not fill a vector, are always copied.
        const int left = fewer(steps->count - first, longest);
        const bool whole = left >= WIDTH;
        work.count = whole ? left / WIDTH * WIDTH : left;
        for (int i = 0; i < SD_ARGUMENT_COUNT; i++) {
            if (routes[i] == UNUSED) {
                work.arguments[i] = work.arguments[SD_TARGET];
            } else if (routes[i] == IN_PLACE && whole) {
                work.arguments[i] = (const real *)element(arguments[i], first, 0);
            } else if (first == 0 || arguments[i].stride != 0) {
                int count = routes[i] == FIRST_ONLY ? 1 : work.count;
                gather(copies[i], element(arguments[i], first, 0), arguments[i].stride, count);
                work.arguments[i] = copies[i];
            }
        }
        char *position_out = element(steps->position, first, 0);
        char *velocity_out = element(steps->velocity, first, 0);
        work.position = results_in_place && whole ? (real *)position_out : position;
        work.velocity = results_in_place && whole ? (real *)velocity_out : velocity;

        strip_of[steps->smoother].step(&work);

        if (work.position == position) {
            scatter(position_out, steps->position.stride, position, work.count);
            scatter(velocity_out, steps->velocity.stride, velocity, work.count);
        }
    }
}
