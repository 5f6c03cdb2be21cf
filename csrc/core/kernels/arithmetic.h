// The notation of docs/arithmetic.md, built on the wide operations.
#pragma once

// [a]: Mono computes an expression in double and rounds it when it is assigned to a variable.
INLINE wide store(wide a) { return sizeof(stored) < sizeof(real) ? round_to_float(a) : a; }

INLINE wide literal(double value) { return splat((stored)value); }

INLINE mask greater(wide a, wide b) { return less(b, a); }

INLINE void update(real *lanes, mask where, wide a) { save(lanes, choose(where, a, load(lanes))); }

// Comparisons in the engine's order: a NaN passes through, and `low` wins if the bounds cross.
INLINE wide clamp(wide a, wide low, wide high)
{
    return choose(less(a, low), low, smaller(high, a));
}
