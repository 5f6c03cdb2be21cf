// `exact_relative`, for a target of position + input * speed. Such a target rides along with the
// follower, so this solves exact's equation with the gap constant over the frame.
#pragma once

#include "decay.h"

typedef struct {
    wide T, dt, m;
    wide blend; // how much of the way to the cruising velocity a frame takes the velocity
    wide coast; // the move for each unit by which the velocity exceeds that
    wide reach; // the longest move, in gaps
    bool unlimited;
    edge_cases edges;
} exact_relative_constants;

INLINE exact_relative_constants prepare_exact_relative(parameters given)
{
    const wide frames = divide(given.dt, given.T);
    const wide blend = one_minus_exp(decay_over(mul(splat(4), frames)));
    return (exact_relative_constants){.T = given.T,
                                      .dt = given.dt,
                                      .m = larger(splat(0), mul(given.S, given.T)),
                                      .blend = blend,
                                      .coast = mul(blend, mul(given.T, splat(0.25F))),
                                      .reach = larger(frames, splat(1)),
                                      .unlimited = given.unlimited,
                                      .edges = find_edge_cases(given)};
}

INLINE wide limited_gap(const exact_relative_constants *c, situation s, wide distance)
{
    const wide gap = sub(s.g, s.x);
    return c->unlimited ? gap
                        : choose(greater(distance, c->m), mul(divide(gap, distance), c->m), gap);
}

INLINE void exact_relative_vectors(const exact_relative_constants *c, ptrdiff_t count,
                                   component *parts)
{
    const wide zero = splat(0);
    wide distance = zero, onward = zero;
    mask moving = never();
    EACH_PART (part, parts, count) {
        const wide gap = sub(part->s.g, part->s.x);
        distance = add_to_length(distance, gap, count);
        onward = add(onward, mul(gap, part->s.v));
        moving = either(moving, unequal(part->s.v, zero));
    }
    distance = finish_length(distance, count);
    // The key is still held the same way. Otherwise it stops dead first.
    const mask held = both(greater(onward, zero), greater(c->m, zero));

    wide move = zero, reach = zero; // meanwhile, an outcome's y is its move
    EACH_PART (part, parts, count) {
        const wide gap = limited_gap(c, part->s, distance), cruise = divide(gap, c->T);
        const wide v = zero_unless(held, part->s.v);
        part->o.y = add(mul(cruise, c->dt), mul(sub(v, cruise), c->coast));
        part->o.u = add(v, mul(sub(cruise, v), c->blend));
        move = add_to_length(move, part->o.y, count);
        reach = add_to_length(reach, mul(gap, c->reach), count);
    }
    const mask too_far = greater(move, reach);
    EACH_PART (part, parts, count) {
        const wide gap = limited_gap(c, part->s, distance);
        const outcome o = {add(part->s.x, choose(too_far, mul(gap, c->reach), part->o.y)),
                           choose(too_far, divide(gap, c->T), part->o.u), never()};
        part->o = finish(c->edges, part->s, o);
        part->o.guard = unless(either(too_far, unless(moving, held)), c->edges.paused);
    }
}

INLINE outcome exact_relative(const exact_relative_constants *c, situation s)
{
    component only = {.s = s};
    exact_relative_vectors(c, 1, &only);
    return only.o;
}
