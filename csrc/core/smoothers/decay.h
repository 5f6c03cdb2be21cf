// What the smoothers that are exact in time share: exp(-k), and frames with nothing to smooth.
#pragma once

#include "step.h"

// exp(-k), and (exp(k) - 1 - k - k^2/2) / k^3, from which whatever vanishes with k can be built
// without cancellation. The C library's exp differs between platforms; this does not.
typedef struct {
    wide k; // capped where exp(-k) has long been 0, so that products with it stay finite
    wide e;
    wide tail;        // only where `short_frame`
    mask short_frame; // k is 1 or less
} decay;

// For n up to 20.
INLINE wide inverse_factorial(int n)
{
    // clang-format off
    static const double factorials[] = {
        1., 1., 2., 6., 24., 120., 720., 5040., 40320., 362880., 3628800., 39916800., 479001600.,
        6227020800., 87178291200., 1307674368000., 20922789888000., 355687428096000.,
        6402373705728000., 121645100408832000., 2432902008176640000.};
    // clang-format on
    return splat((real)(1 / factorials[n]));
}

INLINE wide exp_tail(wide k)
{
    const int last = sizeof(real) == sizeof(float) ? 12 : 19;
    wide sum = inverse_factorial(last);
    UNROLLED for (int n = last - 1; n >= 3; n--) {
        sum = add(mul(sum, k), inverse_factorial(n));
    }
    return sum;
}

// Halves k until the series is short, then squares back. That loses no more than rounding k did.
INLINE decay decay_over(wide k)
{
    const wide one = splat(1), half = splat(0.5F);
    k = clamp(k, splat(-1024), splat(1024));
    wide part = k, halvings = splat(0);
    for (mask large; any(large = greater(magnitude(part), one));) {
        part = choose(large, mul(part, half), part);
        halvings = add(halvings, zero_unless(large, one));
    }
    wide tail = exp_tail(part);
    wide e = divide(one, add(one, mul(part, add(one, mul(part, add(half, mul(part, tail)))))));
    for (mask halved; any(halved = greater(halvings, splat(0)));) {
        e = choose(halved, mul(e, e), e);
        halvings = sub(halvings, one);
    }
    return (decay){k, e, tail, at_most(magnitude(k), one)};
}

// 1 - (1 + k) exp(-k): how far a critically damped spring gets from rest.
INLINE wide step_response(decay d)
{
    wide small = mul(mul(d.e, mul(d.k, d.k)), add(splat(0.5F), mul(d.k, d.tail)));
    return choose(d.short_frame, small, sub(splat(1), mul(add(splat(1), d.k), d.e)));
}

INLINE wide one_minus_exp(decay d) { return add(step_response(d), mul(d.k, d.e)); }

// A step is measured from the end that it stays nearer to, so rounding cannot carry it past either.
INLINE wide nearer_end(mask short_frame, situation s) { return choose(short_frame, s.x, s.g); }

// ---- No time, or no smoothing ----

typedef struct {
    mask paused, instant; // dt = 0; T <= 0
    bool in_any_lane;
} edge_cases;

INLINE edge_cases find_edge_cases(parameters given)
{
    mask paused = equal(given.dt, splat(0)), instant = at_most(given.T, splat(0));
    return (edge_cases){paused, instant, any(either(paused, instant))};
}

// Rounds a result, and replaces it in those cases.
INLINE outcome finish(edge_cases edges, situation s, outcome o)
{
    o = (outcome){rounded(o.y), rounded(o.u), never()};
    if (edges.in_any_lane) {
        o = choose_outcome(edges.instant, (outcome){s.g, splat(0), never()}, o);
        o = choose_outcome(edges.paused, (outcome){s.x, s.v, never()}, o);
    }
    return o;
}
