// Replacements for SmoothDamp, from the smoothdamp package: see its docs/switching.md.
//
// The arguments are SmoothDamp's, plus previousTarget: the target that you passed in the last call.
// In the first call and after a teleport, pass the target itself. deltaTime defaults to
// Time.deltaTime. Angles are in degrees, go the short way round, and are not wrapped.
using System;
using UnityEngine;

public static class Smooth
{
    /// <summary>Follows the target alike at any frame rate. Coasts where SmoothDamp stops dead.</summary>
    public static float Exact(float current, float target, float previousTarget, ref float currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        var velocity = new Vector3(currentVelocity, 0, 0);
        Vector3 position = Exact(new Vector3(current, 0, 0), new Vector3(target, 0, 0),
            new Vector3(previousTarget, 0, 0), ref velocity, smoothTime, maxSpeed, deltaTime);
        currentVelocity = velocity.x;
        return position.x;
    }

    /// <summary>Exact, for an angle in degrees.</summary>
    public static float ExactAngle(float current, float target, float previousTarget, ref float currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        Unwrap(current, ref target, ref previousTarget);
        return Exact(current, target, previousTarget, ref currentVelocity, smoothTime, maxSpeed, deltaTime);
    }

    /// <summary>Exact, in a plane. maxSpeed holds along the way to the target, not per axis.</summary>
    public static Vector2 Exact(Vector2 current, Vector2 target, Vector2 previousTarget, ref Vector2 currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        Vector3 velocity = currentVelocity;
        Vector3 position = Exact((Vector3)current, (Vector3)target, (Vector3)previousTarget, ref velocity,
            smoothTime, maxSpeed, deltaTime);
        currentVelocity = velocity;
        return position;
    }

    /// <summary>Exact, in space. maxSpeed holds along the way to the target, not per axis.</summary>
    public static Vector3 Exact(Vector3 current, Vector3 target, Vector3 previousTarget, ref Vector3 currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        double dt = deltaTime ?? Time.deltaTime, T = smoothTime, S = Math.Max(maxSpeed, 0);
        if (dt == 0) return current;
        if (T <= 0)
        {
            currentVelocity = Vector3.zero;
            return target;
        }

        // The first piece is the whole frame. Halve a piece that does not fit; double after one that does.
        var state = new State { gap = (Vec)previousTarget - current, velocity = currentVelocity };
        Vec shift = (Vec)target - previousTarget;
        double left = 1, size = 1;
        for (int tries = 0; left > 0; tries++)
        {
            size = Math.Min(size, left);
            State next;
            bool fits = TryPiece(state, size * shift, T, S, size * dt, out next);
            // This floor on the size, and the one on T, bound the work.
            if (fits || size <= (tries <= 1 << 14 ? 1.0 / (1 << 20) : 1.0 / (1 << 12)))
            {
                state = next;
                left -= size;
                size *= 2;
            }
            else
            {
                T = Math.Max(T, dt / (1 << 12));
                size /= 2;
            }
        }
        currentVelocity = new Vector3((float)state.velocity.x, (float)state.velocity.y, (float)state.velocity.z);
        return new Vector3(Land(current.x, state.covered.x, target.x, state.gap.x),
            Land(current.y, state.covered.y, target.y, state.gap.y),
            Land(current.z, state.covered.z, target.z, state.gap.z));
    }

    /// <summary>Stops dead on meeting the target, alike in both directions. Needs smoothTime above 0.</summary>
    public static float MovingTargetGems(float current, float target, float previousTarget, ref float currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        // Doubles and casts fix each rounding, which runtimes would otherwise choose for themselves.
        double x = current, g = target, p = previousTarget, v = currentVelocity, dt = deltaTime ?? Time.deltaTime;
        currentVelocity = 0;
        if (g == x || (p < x && x < g) || (p > x && x > g)) return current;

        double w = (float)(2.0 / smoothTime), k = (float)(w * dt), m = (float)((double)maxSpeed * smoothTime);
        double e = (float)(1 / (1 + k + 0.48f * k * k + 0.235f * k * k * k));
        double d = Clamp((float)(g - x), -m, m), j = (float)((v - w * d) * dt);
        float y = (float)(x + d + (j - d) * e);
        if ((g > x && y > g) || (g < x && y < g)) return target;
        currentVelocity = (float)((v - w * j) * e);
        return y;
    }

    /// <summary>MovingTargetGems, for an angle in degrees.</summary>
    public static float MovingTargetGemsAngle(float current, float target, float previousTarget, ref float currentVelocity,
        float smoothTime, float maxSpeed = float.PositiveInfinity, float? deltaTime = null)
    {
        Unwrap(current, ref target, ref previousTarget);
        return MovingTargetGems(current, target, previousTarget, ref currentVelocity, smoothTime, maxSpeed, deltaTime);
    }

    // Solves x'' = w^2 clamp(gap, m) - 2 w x', with w = 2 / T and m = S T, while the target moves by shift.
    // There is one closed form for a gap within m, and one for a gap beyond it. False if neither fits.
    static bool TryPiece(State from, Vec shift, double T, double S, double dt, out State to)
    {
        Vec gap = from.gap, v = from.velocity;
        double span = 2 * dt / T, m = S * T, k = Clamp(span, -1024, 1024), e = Math.Exp(-k), ke = k * e;
        // rise is 1 - (1 + k) e, which cancels when k is small; tail is (exp(k) - 1 - k - k^2/2) / k^3.
        bool brief = Math.Abs(k) <= 1;
        double tail = 0;
        for (int n = 19; brief && n >= 3; n--) tail = (0.5 + k * tail) / n;
        double rise = brief ? ke * k * (0.5 + k * tail) : 1 - e - ke, closed = rise + ke;

        // A free spring.
        to.velocity = k * ke / dt * gap + (e - ke) * v + rise / dt * shift;
        Vec step;
        if (brief)
        {
            step = rise * gap + dt * e * v + ke * k * (0.5 + (k - 2) * tail) * shift;
            to.gap = gap + shift - step;
        }
        else
        {
            to.gap = (e + ke) * gap - dt * e * v + (2 * closed / span - e) * shift;
            step = gap + shift - to.gap;
        }
        to.covered = from.covered + step;
        if (double.IsPositiveInfinity(m)) return true;

        // A misfit bounds the error in the assumed force, as a gap. Bulge allows for the path's curve.
        double bulge = span * span / 4, start = gap.Length, end = to.gap.Length;
        double curve = (T * v - gap).Length + (span * (gap - T / 2 * v) - shift).Length;
        double misfit = Math.Max(Math.Max(start, end), (start + end) / 2 + bulge * curve) - m;
        if (!(misfit > 0)) return true;

        // A steady pull, toward where the target is halfway through.
        Vec midway = gap + 0.5 * (shift - dt * v);
        Vec aim = midway.Length > 0 ? 1 / midway.Length * midway : new Vec();
        double share = closed * (1 + e), coast = T / 4 * share;
        double thrust = brief ? T / 4 * (2 * (k * closed - rise) + closed * closed) : dt - coast;
        step = coast * v + thrust * S * aim;
        Vec endGap = gap + shift - step;
        // The true pull is weaker if the gap falls below m, and askew if it turns.
        double first = gap.Dot(aim), last = endGap.Dot(aim);
        double pull = Math.Min(Math.Min(first, last), (first + last) / 2 - bulge * (T * v - m * aim).Length);
        if (start > 0) pull = Math.Min(pull, m * (first / start));
        if (endGap.Length > 0) pull = Math.Min(pull, m * (last / endGap.Length));
        double pullMisfit = m - Math.Max(pull, -m);
        if (pullMisfit < misfit)
        {
            misfit = pullMisfit;
            to = new State { covered = from.covered + step, gap = endGap, velocity = v + share * (S * aim - v) };
        }
        // Negated so that a NaN fits, and ends the frame.
        return !(span > 0 && misfit * Math.Min(span, 1) > 1e-6 * m);
    }

    // Measures from the nearer end, so that rounding cannot carry the result past either.
    static float Land(double start, double covered, double target, double gap) =>
        (float)(Math.Abs(covered) < Math.Abs(gap) ? start + covered : target - gap);

    // Moves the target to the turn nearest the follower, and the previous target to the turn nearest that.
    static void Unwrap(double current, ref float target, ref float previousTarget)
    {
        double d = (float)(target - current);
        double way = Clamp((float)(d - Math.Floor((float)(d / 360)) * 360), 0, 360);
        target = (float)(current + (way > 180 ? way - 360 : way));
        double turns = Math.Floor((float)(((double)target - previousTarget) / 360 + 0.5));
        previousTarget = (float)(previousTarget + turns * 360);
    }

    static double Clamp(double a, double low, double high) => a < low ? low : a > high ? high : a;

    struct State { public Vec covered, gap, velocity; }

    struct Vec
    {
        public double x, y, z;
        Vec(double x, double y, double z) { this.x = x; this.y = y; this.z = z; }
        public double Length => Math.Sqrt(Dot(this));
        public double Dot(Vec b) => x * b.x + y * b.y + z * b.z;
        public static implicit operator Vec(Vector3 a) => new Vec(a.x, a.y, a.z);
        public static Vec operator +(Vec a, Vec b) => new Vec(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vec operator -(Vec a, Vec b) => new Vec(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vec operator *(double s, Vec a) => new Vec(s * a.x, s * a.y, s * a.z);
    }
}
