// Overshoot and zigzag in one frame. Sweeps, traces, checks and the game loop all use these.
#pragma once

#include "../wide/arithmetic.h"

// How far a step from x toward g ends outside the span between the two.
INLINE wide overshoot_above(wide x, wide g, wide y) { return positive_part(sub(y, larger(x, g))); }
INLINE wide overshoot_below(wide x, wide g, wide y) { return positive_part(sub(smaller(x, g), y)); }

// How far a value lies off the line, in time, through the values before and after it.
INLINE wide kink(wide change_before, wide change_after, wide dt_before, wide dt_after)
{
    wide turn = sub(mul(change_before, dt_after), mul(change_after, dt_before));
    return divide(turn, add(dt_before, dt_after));
}

// A curve or a corner kinks one way; only shake kinks one way and then the other. The zigzag of two
// kinks in a row is then the size of the smaller.
INLINE wide zigzag(mask opposed, wide size_before, wide size)
{
    return zero_unless(opposed, smaller(size, size_before));
}

INLINE mask opposite_signs(wide a, wide b) { return differ(less(a, splat(0)), less(b, splat(0))); }
