// Independent steps of scalars or angles, a strip of the caller's arrays at a time.
#pragma once

#include "../smoothers/all.h"
#include "../spaces/angles.h"
#include "strided.h"

enum {
    STRIP = 512,            // for arrays that have to be copied
    LONGEST_STRIP = 1 << 17 // for those that do not; the host is asked whether to go on after each
};

typedef struct {
    int count;
    bool angle;
    bool same_parameters; // they are the same throughout
    const real *arguments[SD_ARGUMENT_COUNT];
    real *position, *velocity;
    const step_resources *resources;
} strip;

INLINE parameters parameters_at(const strip *work, int i)
{
    return (parameters){.T = load(work->arguments[SD_SMOOTH_TIME] + i),
                        .S = load(work->arguments[SD_MAX_SPEED] + i),
                        .dt = load(work->arguments[SD_DT] + i),
                        .z = load(work->arguments[SD_DAMPING_RATIO] + i),
                        .resources = work->resources};
}

// Long arrays wait for memory, not for arithmetic. Further ahead than this measures slower.
INLINE void fetch_strip_ahead(const strip *work, int i)
{
    const int ahead = i + (6 * WIDTH);
    PREFETCH(work->arguments[SD_CURRENT] + ahead);
    PREFETCH(work->arguments[SD_VELOCITY] + ahead);
    PREFETCH(work->arguments[SD_TARGET] + ahead);
    PREFETCH(work->position + ahead);
    PREFETCH(work->velocity + ahead);
}

INLINE void step_strip(prepare_function *prepare, step_function *step, void *constants, strip work)
{
    prepare(constants, parameters_at(&work, 0));
    for (int i = 0; i < work.count; i += WIDTH) {
        if (!work.same_parameters) {
            prepare(constants, parameters_at(&work, i));
        }
        if (sizeof(wide) == CACHE_LINE) {
            fetch_strip_ahead(&work, i);
        }
        component part = {.s = {.x = load(work.arguments[SD_CURRENT] + i),
                                .v = load(work.arguments[SD_VELOCITY] + i),
                                .g = load(work.arguments[SD_TARGET] + i),
                                .p = load(work.arguments[SD_PREVIOUS_TARGET] + i)}};
        if (work.angle) {
            part.s = unwrap(part.s, load(work.arguments[SD_PERIOD] + i));
        }
        step(constants, 1, &part);
        store(work.position + i, part.o.y);
        store(work.velocity + i, part.o.u);
    }
}

// The usual call gets a copy of the loop without its two branches.
INLINE void step_fastest(prepare_function *prepare, step_function *step, void *constants,
                         strip work)
{
    if (work.same_parameters && !work.angle) {
        work.same_parameters = true; // spelled out, so that the compiler knows
        work.angle = false;
        step_strip(prepare, step, constants, work);
    } else {
        step_strip(prepare, step, constants, work);
    }
}

#define DEFINE_STRIP(name, family, vector_form, traits)               \
    static void name##_strip(const strip *work)                       \
    {                                                                 \
        family##_constants constants;                                 \
        step_fastest(name##_prepare, name##_step, &constants, *work); \
    }
SD_SMOOTHERS(DEFINE_STRIP)

#define LIST_STRIP(name, family, vector_form, traits) name##_strip,
static void (*const strip_of[])(const strip *) = {SD_SMOOTHERS(LIST_STRIP)};

// How a strip gets at one of the caller's arrays.
typedef enum { UNUSED, FIRST_ONLY, COPIED, IN_PLACE } route;

INLINE route route_to(sd_array array)
{
    return sizeof(stored) == sizeof(real) && array.stride == sizeof(real) ? IN_PLACE : COPIED;
}

INLINE route route_of_argument(const sd_steps *steps, int argument, bool same_parameters)
{
    const int traits = sd_smoother_traits(steps->smoother);
    if ((argument == SD_PERIOD && steps->space.kind != SD_ANGLE) ||
        (argument == SD_PREVIOUS_TARGET && !(traits & SD_PREVIOUS)) ||
        (argument == SD_DAMPING_RATIO && !(traits & SD_DAMPED))) {
        return UNUSED;
    }
    bool is_parameter = argument == SD_SMOOTH_TIME || argument == SD_MAX_SPEED ||
                        argument == SD_DT || argument == SD_DAMPING_RATIO;
    return is_parameter && same_parameters ? FIRST_ONLY : route_to(steps->arguments[argument]);
}

static sd_status step_scalars(const sd_steps *steps)
{
    const sd_array *arguments = steps->arguments;
    _Alignas(CACHE_LINE) real copies[SD_ARGUMENT_COUNT][STRIP], position[STRIP], velocity[STRIP];
    component scratch[SCRATCH_PER_COMPONENT];
    const step_resources resources = {&steps->host, scratch};
    strip work = {.angle = steps->space.kind == SD_ANGLE,
                  .resources = &resources,
                  .same_parameters = arguments[SD_SMOOTH_TIME].stride == 0 &&
                                     arguments[SD_MAX_SPEED].stride == 0 &&
                                     arguments[SD_DT].stride == 0 &&
                                     arguments[SD_DAMPING_RATIO].stride == 0};
    const bool results_in_place =
        route_to(steps->position) == IN_PLACE && route_to(steps->velocity) == IN_PLACE;
    int longest = results_in_place ? LONGEST_STRIP : STRIP;
    route routes[SD_ARGUMENT_COUNT];
    for (int i = 0; i < SD_ARGUMENT_COUNT; i++) {
        routes[i] = route_of_argument(steps, i, work.same_parameters);
        longest = routes[i] == COPIED ? STRIP : longest;
    }
    // Long arrays mostly start alike within a cache line. From here on no vector then spans two.
    const bool aligns = longest > STRIP && steps->count > STRIP;
    const int head =
        aligns ? (int)((0 - (uintptr_t)arguments[SD_CURRENT].data) % sizeof(wide) / sizeof(real))
               : 0;

    for (ptrdiff_t first = 0; first < steps->count; first += work.count) {
        // The first few and the last few, which do not fill a vector, are always copied.
        const int left = fewer(steps->count - first, first < head ? head : longest);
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

        strip_of[steps->smoother](&work);

        if (work.position == position) {
            scatter(position_out, steps->position.stride, position, work.count);
            scatter(velocity_out, steps->velocity.stride, velocity, work.count);
        }
        if (!keep_going(&steps->host, work.count)) {
            return SD_STOPPED_BY_HOST;
        }
    }
    return SD_DONE;
}
