// Independent steps of rotations, or of vectors with any number of components. Each lane holds one
// vector.
#pragma once

#include "../spaces/space.h"
#include "strided.h"

// Some vectors of a call, one to a lane.
typedef struct {
    const sd_steps *steps;
    ptrdiff_t first;
    int count;
} vector_batch;

INLINE wide load_argument(vector_batch from, sd_argument argument, ptrdiff_t index)
{
    sd_array array = one_component(from.steps->arguments[argument], index);
    if (array.stride == 0) {
        return splat(*(const stored *)array.data);
    }
    real lanes[WIDTH] = {0};
    gather(lanes, element(array, from.first, 0), array.stride, from.count);
    return load(lanes);
}

INLINE void store_result(vector_batch to, sd_array array, ptrdiff_t index, wide values)
{
    real lanes[WIDTH];
    store(lanes, values);
    scatter(element(one_component(array, index), to.first, 0), array.stride, lanes, to.count);
}

static void step_batch(vector_batch batch, component *parts, const step_resources *resources)
{
    const sd_steps *steps = batch.steps;
    const ptrdiff_t count = steps->space.components;
    const bool damped = sd_smoother_traits(steps->smoother) & SD_DAMPED;
    const ptrdiff_t velocity_count = sd_velocity_components(steps->space);
    const parameters given = {.T = load_argument(batch, SD_SMOOTH_TIME, 0),
                              .S = load_argument(batch, SD_MAX_SPEED, 0),
                              .dt = load_argument(batch, SD_DT, 0),
                              .z = damped ? load_argument(batch, SD_DAMPING_RATIO, 0) : splat(1),
                              .resources = resources};
    any_constants constants;
    vector_form_of[steps->smoother].prepare(&constants, given);
    for (ptrdiff_t c = 0; c < count; c++) {
        parts[c].s =
            (situation){.x = load_argument(batch, SD_CURRENT, c),
                        .v = c < velocity_count ? load_argument(batch, SD_VELOCITY, c) : splat(0),
                        .g = load_argument(batch, SD_TARGET, c),
                        .p = load_argument(batch, SD_PREVIOUS_TARGET, c)};
    }
    step_in_space(steps->space, vector_form_of[steps->smoother].step, &constants, parts);
    for (ptrdiff_t c = 0; c < count; c++) {
        store_result(batch, steps->position, c, parts[c].o.y);
    }
    for (ptrdiff_t c = 0; c < velocity_count; c++) {
        store_result(batch, steps->velocity, c, parts[c].o.u);
    }
}

static sd_status step_vectors(const sd_steps *steps)
{
    const ptrdiff_t count = steps->space.components;
    workspace memory = {0};
    component *parts = allocate(&memory, count, (1 + SCRATCH_PER_COMPONENT) * sizeof *parts);
    bool going = parts != NULL;
    for (ptrdiff_t first = 0; going && first < steps->count; first += WIDTH) {
        const step_resources resources = {&steps->host, parts + count};
        step_batch((vector_batch){steps, first, fewer(steps->count - first, WIDTH)}, parts,
                   &resources);
        going = keep_going(&steps->host, count * WIDTH);
    }
    return release_workspace(&memory, going);
}
