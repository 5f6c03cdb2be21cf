using System;
using UnityEngine;

namespace SmoothDamping.Internal
{
    static class Angles
    {
        // Moves the target to the turn nearest the follower, and the previous target to the turn nearest that.
        // The casts round as Mathf.DeltaAngle does.
        public static void Unwrap(double current, ref float target, ref float previousTarget)
        {
            double d = (float)(target - current);
            double way = Scalar.Clamp((float)(d - Math.Floor((float)(d / 360)) * 360), 0, 360);
            target = (float)(current + (way > 180 ? way - 360 : way));
            double turns = Math.Floor((float)(((double)target - previousTarget) / 360 + 0.5));
            previousTarget = (float)(previousTarget + turns * 360);
        }
    }

    // A quaternion of doubles. A turn from one rotation to another is a vector: the axis, times degrees.
    struct Rotation
    {
        const double HalfRadiansPerDegree = Math.PI / 360;
        const double RoundingOfLength = 4.0 / (1 << 23);

        readonly Vec xyz;
        readonly double w;

        Rotation(Vec xyz, double w)
        {
            this.xyz = xyz;
            this.w = w;
        }

        public static Vec Between(Rotation from, Rotation to)
        {
            Rotation q = to * new Rotation(-1 * from.xyz, from.w);
            double sine = q.xyz.Length;
            if (sine == 0) return new Vec();
            // Of q and -q, take the one that goes the short way. At exactly half a turn, the axis decides.
            double sign = q.w != 0 ? q.w : q.xyz.z != 0 ? q.xyz.z : q.xyz.y != 0 ? q.xyz.y : q.xyz.x;
            double degrees = Math.Atan2(sine, Math.Abs(q.w)) / HalfRadiansPerDegree;
            return (sign < 0 ? -degrees : degrees) / sine * q.xyz;
        }

        public static Quaternion Turn(Rotation from, Vec turn)
        {
            double degrees = turn.Length, half = degrees * HalfRadiansPerDegree;
            if (degrees == 0) return from.Normalized;
            return Compose(new Rotation(Math.Sin(half) / degrees * turn, Math.Cos(half)), from);
        }

        public static Quaternion Compose(Rotation second, Rotation first) => (second * first).Normalized;

        // A length that is 1 but for rounding is left so, or a rotation at rest would not keep its bits.
        Quaternion Normalized
        {
            get
            {
                double squared = xyz.Dot(xyz) + w * w;
                double length = Math.Abs(squared - 1) > RoundingOfLength ? Math.Sqrt(squared) : 1;
                Vector3 axis = (xyz / length).Rounded;
                return new Quaternion(axis.x, axis.y, axis.z, (float)(w / length));
            }
        }

        // All zeros, as in a field that was never set, becomes the identity. Quaternion.Normalize does the same.
        public static implicit operator Rotation(Quaternion q)
        {
            var xyz = new Vec(q.x, q.y, q.z);
            return new Rotation(xyz, q.w == 0 && xyz.Length == 0 ? 1 : q.w);
        }

        public static Rotation operator *(Rotation a, Rotation b) =>
            new Rotation(a.w * b.xyz + b.w * a.xyz + a.xyz.Cross(b.xyz), a.w * b.w - a.xyz.Dot(b.xyz));
    }
}
