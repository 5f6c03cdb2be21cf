// Smoothers without momentum: each frame closes a fraction of the gap.
#pragma once

#include "decay.h"

typedef struct {
    wide dt;
    wide blend;       // the fraction of the gap that is added to the position, or to the target
    mask short_frame; // to the position
    edge_cases edges;
} lerp_constants, lerp_unclamped_constants, exponential_constants;

INLINE outcome move_to(const lerp_constants *c, situation s, wide y)
{
    y = rounded(y);
    return finish(c->edges, s, (outcome){y, divide(sub(y, s.x), c->dt), never()});
}

INLINE lerp_unclamped_constants prepare_lerp_unclamped(parameters given)
{
    wide blend = rounded(divide(given.dt, given.T));
    return (lerp_constants){.dt = given.dt, .blend = blend, .edges = find_edge_cases(given)};
}

INLINE lerp_constants prepare_lerp(parameters given)
{
    lerp_constants c = prepare_lerp_unclamped(given);
    c.blend = clamp(c.blend, splat(0), splat(1));
    return c;
}

INLINE outcome lerp(const lerp_constants *c, situation s)
{
    return move_to(c, s, add(s.x, mul(sub(s.g, s.x), c->blend)));
}

INLINE outcome lerp_unclamped(const lerp_unclamped_constants *c, situation s) { return lerp(c, s); }

INLINE void lerp_vectors(const lerp_constants *c, ptrdiff_t count, component *parts)
{
    EACH_PART (part, parts, count) {
        part->o = lerp(c, part->s);
    }
}

INLINE exponential_constants prepare_exponential(parameters given)
{
    decay d = decay_over(divide(given.dt, given.T));
    return (exponential_constants){.dt = given.dt,
                                   .blend = choose(d.short_frame, one_minus_exp(d), negate(d.e)),
                                   .short_frame = d.short_frame,
                                   .edges = find_edge_cases(given)};
}

INLINE outcome exponential(const exponential_constants *c, situation s)
{
    return move_to(c, s, add(nearer_end(c->short_frame, s), mul(sub(s.g, s.x), c->blend)));
}

INLINE void exponential_vectors(const exponential_constants *c, ptrdiff_t count, component *parts)
{
    EACH_PART (part, parts, count) {
        part->o = exponential(c, part->s);
    }
}
