// Smoothers without momentum, and the exponential that they share with `exact`.
#pragma once

#include "step.h"

// exp(-k), and (exp(k) - 1 - k - k^2/2) / k^3, from which whatever vanishes with k can be built
// without cancellation. The C library's exp differs between platforms; this does not.
typedef struct {
    wide k; // capped where exp(-k) has long been 0, so that products with it stay finite
    wide e;
    wide tail; // only where `brief`
    mask brief;
} decay;

INLINE wide exp_tail(wide k)
{
    static const double inverse_factorials[] = {1 / 6.,
                                                1 / 24.,
                                                1 / 120.,
                                                1 / 720.,
                                                1 / 5040.,
                                                1 / 40320.,
                                                1 / 362880.,
                                                1 / 3628800.,
                                                1 / 39916800.,
                                                1 / 479001600.,
                                                1 / 6227020800.,
                                                1 / 87178291200.,
                                                1 / 1307674368000.,
                                                1 / 20922789888000.,
                                                1 / 355687428096000.,
                                                1 / 6402373705728000.,
                                                1 / 121645100408832000.};
    const int last = sizeof(real) == sizeof(float) ? 9 : 16;
    wide sum = splat((real)inverse_factorials[last]);
    UNROLLED for (int term = last - 1; term >= 0; term--) {
        sum = add(mul(sum, k), splat((real)inverse_factorials[term]));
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
    for (mask owed; any(owed = greater(halvings, splat(0)));) {
        e = choose(owed, mul(e, e), e);
        halvings = sub(halvings, one);
    }
    return (decay){k, e, tail, at_most(magnitude(k), one)};
}

// 1 - (1 + k) exp(-k): how far a critically damped spring gets from rest.
INLINE wide rise(decay d)
{
    wide small = mul(mul(d.e, mul(d.k, d.k)), add(splat(0.5F), mul(d.k, d.tail)));
    return choose(d.brief, small, sub(splat(1), mul(add(splat(1), d.k), d.e)));
}

// 1 - exp(-k).
INLINE wide closed(decay d) { return add(rise(d), mul(d.k, d.e)); }

// ---- No time, or no smoothing ----

INLINE prepared prepare_degenerate(wide T, wide S, wide dt)
{
    mask paused = equal(dt, splat(0)), instant = at_most(T, splat(0));
    return (prepared){.T = T,
                      .S = S,
                      .dt = dt,
                      .paused = paused,
                      .instant = instant,
                      .any_degenerate = any(either(paused, instant))};
}

INLINE outcome finish(const prepared *c, situation s, outcome o)
{
    o = (outcome){store(o.y), store(o.u), never()};
    if (c->any_degenerate) {
        o = choose_outcome(c->instant, (outcome){s.g, splat(0), never()}, o);
        o = choose_outcome(c->paused, (outcome){s.x, s.v, never()}, o);
    }
    return o;
}

// ---- lerp and exponential ----

INLINE outcome move_to(const prepared *c, situation s, wide y)
{
    y = store(y);
    return finish(c, s, (outcome){y, divide(sub(y, s.x), c->dt), never()});
}

INLINE prepared prepare_lerp(wide T, wide S, wide dt)
{
    prepared c = prepare_degenerate(T, S, dt);
    c.share = clamp(store(divide(dt, T)), splat(0), splat(1));
    return c;
}

INLINE outcome lerp(const prepared *c, situation s)
{
    return move_to(c, s, add(s.x, mul(sub(s.g, s.x), c->share)));
}

// A step is measured from the end that it stays nearer to, so rounding cannot carry it past either.
INLINE wide nearer_end(const prepared *c, situation s) { return choose(c->brief, s.x, s.g); }

INLINE prepared prepare_exponential(wide T, wide S, wide dt)
{
    prepared c = prepare_degenerate(T, S, dt);
    decay d = decay_over(divide(dt, T));
    c.brief = d.brief;
    c.share = choose(d.brief, closed(d), negate(d.e));
    return c;
}

INLINE outcome exponential(const prepared *c, situation s)
{
    return move_to(c, s, add(nearer_end(c, s), mul(sub(s.g, s.x), c->share)));
}

static void lerp_vectors(const prepared *c, ptrdiff_t count, component *parts)
{
    for (component *part = parts; part < parts + count; part++) {
        part->o = lerp(c, part->s);
    }
}

static void exponential_vectors(const prepared *c, ptrdiff_t count, component *parts)
{
    for (component *part = parts; part < parts + count; part++) {
        part->o = exponential(c, part->s);
    }
}
