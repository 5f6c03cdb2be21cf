// Steps of vectors with any number of components. Each lane holds one vector.
#pragma once

#include "block.h"
#include "exact.h"
#include "smoothers.h"

// Some vectors of a call, one to a lane.
typedef struct {
    const sd_steps *steps;
    ptrdiff_t first;
    int count;
} batch;

INLINE wide fetch(batch from, sd_argument argument, ptrdiff_t index)
{
    sd_array array = from.steps->arguments[argument];
    if (array.stride == 0) {
        return splat(*(const stored *)element(array, 0, index));
    }
    real lanes[WIDTH] = {0};
    gather(lanes, element(array, from.first, index), array.stride, from.count);
    return load(lanes);
}

INLINE void deliver(batch to, sd_array array, ptrdiff_t index, wide values)
{
    real lanes[WIDTH];
    save(lanes, values);
    scatter(element(array, to.first, index), array.stride, lanes, to.count);
}

#define DEFINE_PREPARE(step, prepare, vector_form, traits) \
    static prepared step##_prepared(wide T, wide S, wide dt) { return prepare(T, S, dt); }
SD_SMOOTHERS(DEFINE_PREPARE)

#define LIST_VECTOR_FORM(step, prepare, vector_form, traits) {step##_prepared, vector_form},
static const struct {
    prepare_function *prepare;
    vector_function *step;
} vector_form_of[] = {SD_SMOOTHERS(LIST_VECTOR_FORM)};

static void step_batch(batch b, component *parts)
{
    const sd_steps *steps = b.steps;
    prepared c = vector_form_of[steps->smoother].prepare(
        fetch(b, SD_SMOOTH_TIME, 0), fetch(b, SD_MAX_SPEED, 0), fetch(b, SD_DT, 0));
    for (ptrdiff_t i = 0; i < steps->components; i++) {
        parts[i].s = (situation){.x = fetch(b, SD_CURRENT, i),
                                 .v = fetch(b, SD_VELOCITY, i),
                                 .g = fetch(b, SD_TARGET, i),
                                 .p = fetch(b, SD_PREVIOUS_TARGET, i)};
    }
    vector_form_of[steps->smoother].step(&c, steps->components, parts);
    for (ptrdiff_t i = 0; i < steps->components; i++) {
        deliver(b, steps->position, i, parts[i].o.y);
        deliver(b, steps->velocity, i, parts[i].o.u);
    }
}

static sd_status step_vectors(const sd_steps *steps)
{
    if ((size_t)steps->components > PTRDIFF_MAX / ROOM / sizeof(component)) {
        return SD_OUT_OF_MEMORY;
    }
    workspace space = allocate_workspace(ROOM * sizeof(component) * (size_t)steps->components);
    if (!space.aligned) {
        return SD_OUT_OF_MEMORY;
    }
    for (ptrdiff_t first = 0; first < steps->count; first += WIDTH) {
        step_batch((batch){steps, first, fewer(steps->count - first, WIDTH)}, space.aligned);
    }
    return release_workspace(space, true);
}
