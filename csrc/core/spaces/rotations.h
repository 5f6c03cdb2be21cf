// Turns a step between rotations into a step of vectors.
//
// A rotation is a quaternion (x, y, z, w). The difference between two is a rotation vector: the
// axis, times the angle in degrees. It is held as a quaternion whose w is 0.
#pragma once

#include "../smoothers/all.h"

enum { X, Y, Z, W, QUATERNION };

typedef struct {
    wide at[QUATERNION];
} quaternion;

#define DEGREES_PER_RADIAN 57.29577951308232

// The terms are paired so that a quaternion times its own conjugate has an axis of exactly 0.
INLINE quaternion product(quaternion first, quaternion second)
{
    const wide *a = first.at, *b = second.at;
    quaternion q;
    UNROLLED for (int i = X; i <= Z; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const wide cross = sub(mul(a[j], b[k]), mul(a[k], b[j]));
        q.at[i] = add(add(mul(a[W], b[i]), mul(a[i], b[W])), cross);
    }
    q.at[W] = sub(mul(a[W], b[W]), add(add(mul(a[X], b[X]), mul(a[Y], b[Y])), mul(a[Z], b[Z])));
    return q;
}

INLINE wide squared_axis(quaternion q)
{
    return add(add(mul(q.at[X], q.at[X]), mul(q.at[Y], q.at[Y])), mul(q.at[Z], q.at[Z]));
}

INLINE quaternion with_scaled_axis(quaternion q, wide factor, wide w)
{
    return (quaternion){{mul(q.at[X], factor), mul(q.at[Y], factor), mul(q.at[Z], factor), w}};
}

// Where -q is the short way. At exactly half a turn, the first component that is not 0 decides.
INLINE mask goes_the_long_way(quaternion q)
{
    mask negative = never();
    UNROLLED for (int i = X; i <= W; i++) {
        negative = either(less(q.at[i], splat(0)), both(equal(q.at[i], splat(0)), negative));
    }
    return negative;
}

// log(to * inverse(from)), by the short arc. Neither needs to be of unit length.
static quaternion rotation_between(quaternion to, quaternion from)
{
    const quaternion q = product(to, with_scaled_axis(from, splat(-1), from.at[W]));
    const wide squared = squared_axis(q);
    // Each round halves the angle whose tangent is |axis| / base, until its series is short.
    wide base = magnitude(q.at[W]);
    for (int round = 0; round < 3; round++) {
        base = add(base, square_root(add(mul(base, base), squared)));
    }
    const wide scale = divide(splat(1), base), tangent_squared = mul(squared, mul(scale, scale));
    wide arctangent = splat(0); // over the tangent
    UNROLLED for (int n = sizeof(real) == sizeof(float) ? 11 : 23; n > 0; n -= 2) {
        arctangent = sub(splat((real)(1.0 / n)), mul(tangent_squared, arctangent));
    }
    const wide factor = mul(mul(arctangent, scale), splat((real)(16 * DEGREES_PER_RADIAN)));
    quaternion turn =
        with_scaled_axis(q, choose(goes_the_long_way(q), negate(factor), factor), splat(0));
    UNROLLED for (int i = X; i <= Z; i++) {
        turn.at[i] = add(turn.at[i], splat(0)); // so that not even a zero shows q's sign
    }
    return turn;
}

// exp(turn): sine and cosine of half the angle, halved further until their series are short.
INLINE quaternion rotation_of(quaternion turn)
{
    const wide one = splat(1), to_half_radians = splat((real)(0.5 / DEGREES_PER_RADIAN));
    const quaternion half = with_scaled_axis(turn, to_half_radians, splat(0));
    const wide whole = smaller(splat(0x1p40F), squared_axis(half));
    wide squared = whole;
    for (mask large; any(large = greater(squared, one));) {
        squared = choose(large, mul(squared, splat(0.25F)), squared);
    }
    wide cosine = splat(0), sinc = splat(0); // the sine over the angle
    UNROLLED for (int n = sizeof(real) == sizeof(float) ? 10 : 18; n >= 0; n -= 2) {
        cosine = sub(inverse_factorial(n), mul(squared, cosine));
        sinc = sub(inverse_factorial(n + 1), mul(squared, sinc));
    }
    for (mask halved; any(halved = less(squared, whole));) {
        const wide doubled_cosine = sub(one, mul(add(squared, squared), mul(sinc, sinc)));
        sinc = choose(halved, mul(sinc, cosine), sinc);
        cosine = choose(halved, doubled_cosine, cosine);
        squared = choose(halved, mul(squared, splat(4)), squared);
    }
    return with_scaled_axis(half, sinc, cosine);
}

// Normalised exp(turn) * from. A length that is 1 but for rounding is left so, or a rotation at
// rest would not keep its bits.
static quaternion turned(quaternion from, quaternion turn)
{
    const real rounding =
        (real)(sizeof(stored) == sizeof(float) ? 4 * FLT_EPSILON : 4 * DBL_EPSILON);
    quaternion q = product(rotation_of(turn), from);
    const wide squared = add(squared_axis(q), mul(q.at[W], q.at[W])), length = square_root(squared);
    const mask drifted = greater(magnitude(sub(squared, splat(1))), splat(rounding));
    UNROLLED for (int i = X; i <= W; i++) {
        q.at[i] = rounded(choose(drifted, divide(q.at[i], length), q.at[i]));
    }
    return q;
}

INLINE quaternion slerp(quaternion from, quaternion to, wide fraction)
{
    return turned(from, with_scaled_axis(rotation_between(to, from), fraction, splat(0)));
}

// The vector step from 0 toward the gap, which gives the turn to make. The velocity's w stays 0.
static void step_rotation(step_function *step, const void *constants, component parts[QUATERNION])
{
    quaternion x, g, p;
    for (int i = X; i <= W; i++) {
        x.at[i] = parts[i].s.x;
        g.at[i] = parts[i].s.g;
        p.at[i] = parts[i].s.p;
    }
    const quaternion gap = rotation_between(g, x), shift = rotation_between(g, p);
    component axes[3];
    for (int i = X; i <= Z; i++) {
        axes[i].s = (situation){splat(0), parts[i].s.v, gap.at[i], sub(gap.at[i], shift.at[i])};
    }
    step(constants, 3, axes);
    const quaternion y = turned(x, (quaternion){{axes[X].o.y, axes[Y].o.y, axes[Z].o.y, splat(0)}});
    for (int i = X; i <= W; i++) {
        parts[i].o = (outcome){y.at[i], i == W ? splat(0) : axes[i].o.u, axes[X].o.guard};
    }
}
