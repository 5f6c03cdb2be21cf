using System;

// Both springs solve x'' = w^2 gap - 2 z w x' over a frame, with w = 2 / T, while the target moves by shift at a
// steady speed. The solution is a weighted sum of the gap, the velocity and the shift.
namespace SmoothDamping.Internal
{
    // A damping ratio z of 1, in closed form.
    struct CriticalSpring
    {
        public readonly double span; // the frame's length in time constants, w dt
        public readonly double k, e; // that, capped to keep products finite, and exp(-k)
        public readonly double rise; // 1 - (1 + k) e: how much of a gap closes from rest
        readonly double dt, tail;

        public CriticalSpring(double T, double dt)
        {
            this.dt = dt;
            span = 2 * dt / T;
            k = Scalar.Clamp(span, -1024, 1024);
            e = Math.Exp(-k);
            // In a brief frame rise would cancel, so it comes from tail = (exp(k) - 1 - k - k^2/2) / k^3.
            bool brief = Math.Abs(k) <= 1;
            tail = 0;
            for (int n = 19; brief && n >= 3; n--) tail = (0.5 + k * tail) / n;
            rise = brief ? k * e * k * (0.5 + k * tail) : 1 - e - k * e;
        }

        public bool IsBrief => Math.Abs(k) <= 1;
        public double Decayed => rise + k * e; // 1 - e

        public Motion Advance(Motion from, Vec shift)
        {
            Vec gap = from.gap, v = from.velocity;
            double ke = k * e;
            Vec velocity = k * ke / dt * gap + (e - ke) * v + rise / dt * shift;
            // Work out whichever is small, the move or the gap that is left, so that it keeps its digits.
            if (IsBrief)
                return from.After(rise * gap + dt * e * v + ke * k * (0.5 + (k - 2) * tail) * shift, shift, velocity);
            Vec left = (e + ke) * gap - dt * e * v + (2 * Decayed / span - e) * shift;
            return new Motion { covered = from.covered + (gap + shift - left), gap = left, velocity = velocity };
        }
    }

    // Any damping ratio. The closed forms cancel near z = 1 and overflow far above it. So this sums a series over
    // a small part of the frame, and doubles that part until it spans the frame.
    struct DampedSpring
    {
        readonly double z, dt;
        double h;    // after this many time constants, a spring that was at rest on 0 is at:
        double kick; // for a first velocity of 1 / h
        double step; // for a target at 1
        double ramp; // for a target that runs from 0 to 1

        public DampedSpring(double T, double z, double dt) : this()
        {
            this.z = z;
            this.dt = dt;
            h = Scalar.Clamp(2 * dt / T, -(1L << 48), 1L << 48);
            int halvings = 0;
            for (; Math.Abs(h) * Math.Max(2 * z, 1) > 1; halvings++) h /= 2;
            SumSeries();
            for (; halvings > 0; halvings--) DoubleSpan();
        }

        public Motion Advance(Motion from, Vec shift)
        {
            Vec move = step * from.gap + kick * dt * from.velocity + ramp * shift;
            Vec velocity = h * h * kick / dt * from.gap + (1 - VelocityLost) * from.velocity + step / dt * shift;
            return from.After(move, shift, velocity);
        }

        double VelocityLost => step + 2 * z * h * kick;

        // The equation gives each term of kick's Taylor series from the two before. Step and ramp are its integrals.
        void SumSeries()
        {
            double before = 0, term = 1;
            for (int n = 1; n <= 20; n++)
            {
                kick += term;
                step += h * h * term / (n + 1);
                ramp += h * h * term / ((n + 1) * (n + 2));
                double next = -(2 * z * h * term + h * h * before / n) / (n + 1);
                before = term;
                term = next;
            }
        }

        void DoubleSpan()
        {
            double rest = 2 - step, kicked = kick * h, lost = VelocityLost;
            ramp = (ramp * rest + step * (1 + kick)) / 2;
            step = step * rest + kicked * kicked;
            kick = kick * (rest - lost) / 2;
            h *= 2;
        }
    }
}
