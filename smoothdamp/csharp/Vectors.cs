using System;
using UnityEngine;

namespace SmoothDamping.Internal
{
    // A follower part of the way through a frame.
    struct Motion
    {
        public Vec covered; // since the frame began
        public Vec gap;     // from the follower to the target
        public Vec velocity;

        // After the follower has moved by move, and the target by shift.
        public Motion After(Vec move, Vec shift, Vec newVelocity) =>
            new Motion { covered = covered + move, gap = gap + shift - move, velocity = newVelocity };

        public Vector3 Position(Vec start, Vec target) => new Vector3(
            FromNearerEnd(start.x, covered.x, target.x, gap.x),
            FromNearerEnd(start.y, covered.y, target.y, gap.y),
            FromNearerEnd(start.z, covered.z, target.z, gap.z));

        // So that rounding cannot carry the result past either end.
        static float FromNearerEnd(double start, double covered, double target, double gap) =>
            (float)(Math.Abs(covered) < Math.Abs(gap) ? start + covered : target - gap);
    }

    // A vector of doubles. Runtimes differ in how they round floats, but not doubles.
    struct Vec
    {
        public readonly double x, y, z;

        public Vec(double x, double y, double z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public double Length => Math.Sqrt(Dot(this));
        public Vector3 Rounded => new Vector3((float)x, (float)y, (float)z);

        public double Dot(Vec b) => x * b.x + y * b.y + z * b.z;
        public Vec Cross(Vec b) => new Vec(y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x);
        public Vec Across(Vec unit) => this - Dot(unit) * unit;

        public static implicit operator Vec(float a) => new Vec(a, 0, 0);
        public static implicit operator Vec(Vector2 a) => new Vec(a.x, a.y, 0);
        public static implicit operator Vec(Vector3 a) => new Vec(a.x, a.y, a.z);
        public static Vec operator +(Vec a, Vec b) => new Vec(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vec operator -(Vec a, Vec b) => new Vec(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vec operator *(double s, Vec a) => new Vec(s * a.x, s * a.y, s * a.z);
        public static Vec operator /(Vec a, double s) => new Vec(a.x / s, a.y / s, a.z / s);
    }

    static class Scalar
    {
        public static double Clamp(double a, double low, double high) => a < low ? low : a > high ? high : a;
    }
}
