// Turns a step between angles into a step along a line.
#pragma once

#include "step.h"

// The way from x to g that is at most half a turn, as Mathf.DeltaAngle rounds it.
INLINE wide short_way(wide x, wide g, wide P)
{
    wide d = store(sub(g, x));
    wide turns = round_down(store(divide(d, P)));
    wide r = clamp(store(sub(d, mul(turns, P))), literal(0), P);
    return choose(greater(r, mul(P, literal(0.5))), store(sub(r, P)), r);
}

// Moves p by whole turns only, so that it keeps its bits when it is on g's turn already.
INLINE wide nearest_turn(wide p, wide g, wide P)
{
    wide turns = round_down(store(add(divide(sub(g, p), P), literal(0.5))));
    return store(add(p, mul(turns, P)));
}

INLINE situation unwrap(situation s, wide P)
{
    s.g = store(add(s.x, short_way(s.x, s.g, P)));
    s.p = nearest_turn(s.p, s.g, P);
    return s;
}
