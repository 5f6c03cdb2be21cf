// `exact_stop`: exact's step, kept within the span from the position to the target.
#pragma once

#include "exact.h"

INLINE outcome stop_at_ends(const exact_constants *c, situation s, outcome o)
{
    const wide low = smaller(s.x, s.g), high = larger(s.x, s.g);
    const mask outside = either(either(less(o.y, low), greater(o.y, high)), equal(s.g, s.x));
    const mask stop = unless(outside, c->edges.paused);
    return (outcome){smaller(high, larger(low, o.y)), choose(stop, splat(0), o.u), stop};
}

INLINE outcome exact_stop(const exact_constants *c, situation s)
{
    return stop_at_ends(c, s, exact(c, s));
}

// The direction to the target, scaled by its largest component: exactly 1 or -1 along one axis,
// and safe to square however near the target is.
INLINE wide heading(situation s, wide largest) { return divide(sub(s.g, s.x), largest); }

// Stops the motion along that direction alone, and keeps the sideways part.
INLINE void exact_stop_vectors(const exact_constants *c, ptrdiff_t count, component *parts)
{
    exact_vectors(c, count, parts);
    const wide zero = splat(0);
    wide largest = zero;
    EACH_PART (part, parts, count) {
        largest = larger(magnitude(sub(part->s.g, part->s.x)), largest);
    }
    wide past_start = zero, past_target = zero, speed = zero, squared = zero;
    EACH_PART (part, parts, count) {
        const wide n = heading(part->s, largest);
        past_start = add(past_start, mul(sub(part->o.y, part->s.x), n));
        past_target = add(past_target, mul(sub(part->o.y, part->s.g), n));
        speed = add(speed, mul(part->o.u, n));
        squared = add(squared, mul(n, n));
    }
    const mask on_target = unless(equal(largest, zero), c->edges.paused);
    const mask beyond_target = greater(past_target, zero);
    const mask outside = either(less(past_start, zero), beyond_target);
    if (!any(either(outside, on_target))) {
        return;
    }
    const wide excess = divide(choose(beyond_target, past_target, past_start), squared);
    speed = divide(speed, squared);
    EACH_PART (part, parts, count) {
        const wide n = heading(part->s, largest), end = choose(beyond_target, part->s.g, part->s.x);
        const wide sideways = sub(sub(part->o.y, end), mul(excess, n));
        const outcome stopped = {rounded(add(end, sideways)),
                                 rounded(sub(part->o.u, mul(speed, n))), never()};
        part->o = choose_outcome(outside, stopped, part->o);
        part->o = choose_outcome(on_target, (outcome){part->s.x, zero, never()}, part->o);
        part->o.guard = either(outside, on_target);
    }
}
