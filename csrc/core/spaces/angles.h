// Turns a step between angles into a step along a line.
#pragma once

#include "../smoothers/step.h"

// The way from x to g that is at most half a turn, as Mathf.DeltaAngle rounds it.
INLINE wide short_way(wide x, wide g, wide P)
{
    wide d = rounded(sub(g, x));
    wide turns = round_down(rounded(divide(d, P)));
    wide r = clamp(rounded(sub(d, mul(turns, P))), literal(0), P);
    return choose(greater(r, mul(P, literal(0.5))), rounded(sub(r, P)), r);
}

// Moves p by whole turns only, so that it keeps its bits when it is on g's turn already.
INLINE wide nearest_turn(wide p, wide g, wide P)
{
    wide turns = round_down(rounded(add(divide(sub(g, p), P), literal(0.5))));
    return rounded(add(p, mul(turns, P)));
}

INLINE situation unwrap(situation s, wide P)
{
    s.g = rounded(add(s.x, short_way(s.x, s.g, P)));
    s.p = nearest_turn(s.p, s.g, P);
    return s;
}
