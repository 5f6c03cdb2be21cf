// Steps of vectors with any number of components. Each lane holds one vector.
#pragma once

#include "smoothers.h"
#include "strided.h"

// A smoother passes over the components several times. This many are fetched only once.
enum { KEPT_COMPONENTS = 4 };

typedef struct {
    const sd_steps *steps;
    ptrdiff_t first, components;
    int count;
    wide T, S, dt;
    situation kept[KEPT_COMPONENTS];
} vectors;

INLINE wide fetch(const vectors *from, sd_argument argument, ptrdiff_t index)
{
    sd_array array = from->steps->arguments[argument];
    if (array.stride == 0) {
        return splat(*(const stored *)element(array, 0, index));
    }
    real lanes[WIDTH] = {0};
    gather(lanes, element(array, from->first, index), array.stride, from->count);
    return load(lanes);
}

static void fetch_component(const vectors *from, ptrdiff_t index, situation *s)
{
    *s = (situation){.x = fetch(from, SD_CURRENT, index),
                     .v = fetch(from, SD_VELOCITY, index),
                     .g = fetch(from, SD_TARGET, index),
                     .p = fetch(from, SD_PREVIOUS_TARGET, index)};
}

INLINE situation component(const vectors *from, ptrdiff_t index)
{
    if (index < KEPT_COMPONENTS) {
        return from->kept[index];
    }
    situation s;
    fetch_component(from, index, &s);
    return s;
}

// For a smoother's last pass only, since the results may overwrite the arguments.
INLINE void deliver(const vectors *to, ptrdiff_t index, outcome o)
{
    const sd_steps *steps = to->steps;
    real lanes[WIDTH];
    save(lanes, o.y);
    scatter(element(steps->position, to->first, index), steps->position.stride, lanes, to->count);
    save(lanes, o.u);
    scatter(element(steps->velocity, to->first, index), steps->velocity.stride, lanes, to->count);
}

// ---- Vector2.SmoothDamp and Vector3.SmoothDamp ----

INLINE outcome unity_component(const prepared *c, situation s, mask too_far, wide distance)
{
    wide d = store(sub(s.x, s.g));
    if (any(too_far)) {
        d = choose(too_far, store(mul(divide(d, distance), c->m)), d);
    }
    return spring(c, store(sub(s.x, d)), d, s.v);
}

static void unity_vectors(const vectors *these)
{
    prepared c = prepare_unity(these->T, these->S, these->dt);

    wide q = literal(0);
    for (ptrdiff_t i = 0; i < these->components; i++) {
        situation s = component(these, i);
        wide d = store(sub(s.x, s.g));
        q = add(q, mul(d, d));
    }
    q = store(q);
    mask too_far = greater(q, store(mul(c.m, c.m)));
    wide distance = store(square_root(q));

    wide onward = literal(0); // positive if the step ends on the far side of the target
    for (ptrdiff_t i = 0; i < these->components; i++) {
        situation s = component(these, i);
        wide y = unity_component(&c, s, too_far, distance).y;
        onward = add(onward, mul(store(sub(s.g, s.x)), store(sub(y, s.g))));
    }

    for (ptrdiff_t i = 0; i < these->components; i++) {
        situation s = component(these, i);
        outcome o = unity_component(&c, s, too_far, distance);
        deliver(these, i, snap(&c, o, s.g, greater(onward, literal(0))));
    }
}

// ---- The loop ----

#define LIST_VECTOR_FORM(step, prepare, vector_form, traits) vector_form,
static void (*const vector_form_of[])(const vectors *) = {SD_SMOOTHERS(LIST_VECTOR_FORM)};

static void step_vectors(const sd_steps *steps)
{
    vectors these = {.steps = steps, .components = steps->components};
    for (these.first = 0; these.first < steps->count; these.first += WIDTH) {
        these.count = fewer(steps->count - these.first, WIDTH);
        these.T = fetch(&these, SD_SMOOTH_TIME, 0);
        these.S = fetch(&these, SD_MAX_SPEED, 0);
        these.dt = fetch(&these, SD_DT, 0);
        for (int i = 0; i < fewer(these.components, KEPT_COMPONENTS); i++) {
            fetch_component(&these, i, &these.kept[i]);
        }
        vector_form_of[steps->smoother](&these);
    }
}
