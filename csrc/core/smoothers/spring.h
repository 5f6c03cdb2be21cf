// Spring(z) solves x'' = w^2 (g(t) - x) - 2 z w x' over the frame, as the target runs in a straight
// line from p to g.
//
// The closed forms differ below, at and above z = 1, and cancel or overflow near their edges. So
// the response is summed as a series over a fraction of the frame, and then doubled until it spans
// it.
#pragma once

#include "free_spring.h"

// Where a spring that starts at rest on 0 is after h time constants, under each of three pushes.
typedef struct {
    wide h;
    wide kick; // a velocity of 1 / h
    wide step; // a target at 1
    wide ramp; // a target that runs from 0 to 1
} spring_response;

// The equation's matrix M has M^2 = -2 z h M - h^2, so any polynomial in it is a + b M. Horner's
// rule for exp(M) passes through the two series that integrate it.
INLINE spring_response short_response(wide h, wide z)
{
    const wide h_squared = mul(h, h), damping = mul(add(z, z), h);
    const int last = sizeof(real) == sizeof(float) ? 12 : 20;
    wide a = inverse_factorial(last), b[3] = {splat(0), splat(0), splat(0)};
    UNROLLED for (int n = last - 1; n >= 0; n--) {
        const wide next = sub(a, mul(damping, b[0]));
        a = sub(inverse_factorial(n), mul(h_squared, b[0]));
        b[2] = b[1];
        b[1] = b[0];
        b[0] = next;
    }
    return (spring_response){h, b[0], mul(h_squared, b[1]), mul(h_squared, b[2])};
}

// How much of the first velocity has gone by then.
INLINE wide velocity_lost(spring_response r, wide z)
{
    return add(r.step, mul(add(z, z), mul(r.kick, r.h)));
}

INLINE spring_response doubled_where(mask where, spring_response r, wide z)
{
    const wide one = splat(1), half = splat(0.5F);
    const wide rest = sub(splat(2), r.step), kicked = mul(r.kick, r.h);
    const wide kick = mul(mul(half, r.kick), sub(rest, velocity_lost(r, z)));
    const wide step = add(mul(r.step, rest), mul(kicked, kicked));
    const wide ramp = mul(half, add(mul(r.ramp, rest), mul(r.step, add(one, r.kick))));
    return (spring_response){choose(where, add(r.h, r.h), r.h), choose(where, kick, r.kick),
                             choose(where, step, r.step), choose(where, ramp, r.ramp)};
}

INLINE spring_response response_over(wide k, wide z)
{
    const wide one = splat(1), fastest_rate = smaller(larger(add(z, z), one), splat(0x1p30F));
    wide h = k;
    for (mask large; any(large = greater(magnitude(mul(h, fastest_rate)), one));) {
        h = choose(large, mul(h, splat(0.5F)), h);
    }
    spring_response r = short_response(h, z);
    for (mask halved; any(halved = less(magnitude(r.h), magnitude(k)));) {
        r = doubled_where(halved, r, z);
    }
    return r;
}

typedef struct {
    spring_weights weights;
    edge_cases edges;
} spring_constants;

INLINE spring_constants prepare_spring(parameters given)
{
    // Rounding errors double with the span, so in a longer frame an undamped spring could blow up.
    const wide longest = splat(sizeof(real) == sizeof(float) ? 0x1p20F : 0x1p48F);
    const wide k = clamp(divide(add(given.dt, given.dt), given.T), negate(longest), longest);
    const spring_response r = response_over(k, given.z);
    const mask short_frame = less(r.step, splat(0.5F));
    const wide from_target = choose(short_frame, splat(0), splat(1));
    const wide per_second = divide(splat(1), given.dt);
    const spring_weights w = {.to_position = {.gap = sub(r.step, from_target),
                                              .velocity = mul(r.kick, given.dt),
                                              .shift = sub(r.ramp, from_target)},
                              .to_velocity = {.gap = mul(mul(k, per_second), mul(r.kick, k)),
                                              .velocity = sub(splat(1), velocity_lost(r, given.z)),
                                              .shift = mul(r.step, per_second)},
                              .short_frame = short_frame};
    return (spring_constants){w, find_edge_cases(given)};
}

INLINE outcome spring(const spring_constants *c, situation s)
{
    return finish(c->edges, s, free_spring(&c->weights, s));
}

INLINE void spring_vectors(const spring_constants *c, ptrdiff_t count, component *parts)
{
    EACH_PART (part, parts, count) {
        part->o = spring(c, part->s);
    }
}
