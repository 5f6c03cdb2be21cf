// The SmoothDamp family, in the letters and the order of operations of docs/arithmetic.md.
#pragma once

#include "step.h"

// ---- The damped spring ----

INLINE prepared prepare_gems(wide T, wide S, wide dt)
{
    wide w = store(divide(literal(2), T));
    wide k = store(mul(w, dt));
    wide square = mul(mul(literal(0.48), k), k);
    wide cube = mul(mul(mul(literal(0.235), k), k), k);
    wide e = store(divide(literal(1), add(add(add(literal(1), k), square), cube)));
    return (prepared){
        .dt = dt, .w = w, .e = e, .m = store(mul(S, T)), .still = divide(literal(0), dt)};
}

INLINE prepared prepare_unity(wide T, wide S, wide dt)
{
    return prepare_gems(larger(literal(0.0001), T), S, dt);
}

INLINE wide limited(const prepared *c, wide d)
{
    return c->unlimited ? d : clamp(d, negate(c->m), c->m);
}

// One frame of a spring that is stretched by d from its anchor.
INLINE outcome spring(const prepared *c, wide anchor, wide d, wide v)
{
    wide j = store(mul(add(v, mul(c->w, d)), c->dt));
    wide u = store(mul(sub(v, mul(c->w, j)), c->e));
    wide y = store(add(anchor, mul(add(d, j), c->e)));
    return (outcome){y, u, never()};
}

INLINE outcome book(const prepared *c, situation s)
{
    return spring(c, s.g, store(sub(s.x, s.g)), s.v);
}

// Not `spring`: d has the other sign, which shows in the sign of a zero, and x + d is not stored.
INLINE outcome gems(const prepared *c, situation s)
{
    wide d = limited(c, store(sub(s.g, s.x)));
    wide j = store(mul(sub(s.v, mul(c->w, d)), c->dt));
    wide u = store(mul(sub(s.v, mul(c->w, j)), c->e));
    wide y = store(add(add(s.x, d), mul(sub(j, d), c->e)));
    return (outcome){y, u, never()};
}

// ---- Guards against overshoot ----

INLINE outcome guarded(outcome o, mask fire, wide y, wide u)
{
    return (outcome){choose(fire, y, o.y), choose(fire, u, o.u), either(o.guard, fire)};
}

// (g - g) / dt without a division in every frame: a zero of dt's sign, or NaN.
INLINE wide snap_velocity(const prepared *c, wide g) { return mul(sub(g, g), c->still); }

INLINE outcome snap(const prepared *c, outcome o, wide g, mask fire)
{
    return guarded(o, fire, g, snap_velocity(c, g));
}

// Unity's test. On the target (g = x) it stops a move downward and lets a move upward go.
INLINE mask lopsided_overshoot(situation s, wide y)
{
    return differ(less(s.x, s.g), not_less(s.g, y));
}

INLINE mask beyond(situation s, wide y)
{
    return either(both(greater(s.g, s.x), greater(y, s.g)), both(less(s.g, s.x), less(y, s.g)));
}

INLINE mask on_target_or_passing(situation s)
{
    mask upward = both(less(s.p, s.x), less(s.x, s.g));
    mask downward = both(greater(s.p, s.x), greater(s.x, s.g));
    return either(equal(s.g, s.x), either(upward, downward));
}

// ---- The guarded smoothers ----

INLINE outcome unity(const prepared *c, situation s)
{
    wide d = limited(c, store(sub(s.x, s.g)));
    outcome o = spring(c, store(sub(s.x, d)), d, s.v);
    return snap(c, o, s.g, lopsided_overshoot(s, o.y));
}

INLINE outcome unity_6_3(const prepared *c, situation s)
{
    outcome o = unity(c, s);
    o.u = choose(both(o.guard, equal(c->dt, literal(0))), s.v, o.u);
    return o;
}

INLINE outcome zero_check(const prepared *c, situation s)
{
    outcome o = gems(c, s);
    return snap(c, o, s.g, either(equal(s.g, s.x), lopsided_overshoot(s, o.y)));
}

INLINE outcome moving_target_snap(const prepared *c, situation s)
{
    outcome o = gems(c, s);
    return snap(c, o, s.g, either(on_target_or_passing(s), beyond(s, o.y)));
}

// Stops on a target that it would pass, and stays put when the target passes it.
INLINE outcome dead_stop(situation s, outcome o)
{
    o = guarded(o, beyond(s, o.y), s.g, literal(0));
    return guarded(o, on_target_or_passing(s), s.x, literal(0));
}

INLINE outcome moving_target(const prepared *c, situation s) { return dead_stop(s, unity(c, s)); }

INLINE outcome moving_target_gems(const prepared *c, situation s)
{
    return dead_stop(s, gems(c, s));
}

// ---- Vector2.SmoothDamp and Vector3.SmoothDamp ----

static void unity_vectors(const prepared *c, ptrdiff_t count, component *parts)
{
    wide q = literal(0);
    for (const component *part = parts; part < parts + count; part++) {
        wide d = store(sub(part->s.x, part->s.g));
        q = add(q, mul(d, d));
    }
    q = store(q);
    mask too_far = greater(q, store(mul(c->m, c->m)));
    wide distance = store(square_root(q));

    wide onward = literal(0); // positive if the step ends on the far side of the target
    for (component *part = parts; part < parts + count; part++) {
        situation s = part->s;
        wide d = store(sub(s.x, s.g));
        d = choose(too_far, store(mul(divide(d, distance), c->m)), d);
        part->o = spring(c, store(sub(s.x, d)), d, s.v);
        onward = add(onward, mul(store(sub(s.g, s.x)), store(sub(part->o.y, s.g))));
    }
    for (component *part = parts; part < parts + count; part++) {
        part->o = snap(c, part->o, part->s.g, greater(onward, literal(0)));
    }
}
