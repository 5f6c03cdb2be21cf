using System;

namespace SmoothDamping.Internal
{
    // Solves x'' = w^2 clamp(gap, m) - 2 w x', with w = 2 / T and m = S T for a speed limit S.
    //
    // There is one closed form while the gap stays within m (a free spring), and another while it stays beyond m
    // in one direction (a steady pull). A frame that fits neither is cut into pieces that do. A form's misfit is a
    // bound on the error in the gap that its force assumes.
    struct SpeedLimit
    {
        readonly double T, S, m, dt;
        readonly CriticalSpring spring;

        SpeedLimit(double T, double S, double dt)
        {
            this.T = T;
            this.S = S;
            this.dt = dt;
            m = S * T;
            spring = new CriticalSpring(T, dt);
        }

        // The first piece is the whole frame. Halve a piece that does not fit; double after one that does.
        public static Motion Advance(Motion motion, Vec shift, double T, double S, double dt)
        {
            double left = 1, size = 1;
            for (int tries = 0; left > 0; tries++)
            {
                size = Math.Min(size, left);
                Motion next;
                bool fits = new SpeedLimit(T, S, size * dt).TryPiece(motion, size * shift, out next);
                // This floor on the size, and the one on T, bound the work.
                double smallest = tries <= 1 << 14 ? 1.0 / (1 << 20) : 1.0 / (1 << 12);
                if (fits || size <= smallest)
                {
                    motion = next;
                    left -= size;
                    size *= 2;
                }
                else
                {
                    T = Math.Max(T, dt / (1 << 12));
                    size /= 2;
                }
            }
            return motion;
        }

        // Takes the form that fits better. False if neither fits.
        bool TryPiece(Motion from, Vec shift, out Motion to)
        {
            to = spring.Advance(from, shift);
            if (double.IsPositiveInfinity(m)) return true;
            double misfit = SpringMisfit(from, to, shift);
            if (!(misfit > 0)) return true;

            // Pull toward where the target is halfway through.
            Vec midway = from.gap + 0.5 * (shift - dt * from.velocity);
            Vec aim = midway.Length > 0 ? 1 / midway.Length * midway : new Vec();
            Motion pulled = SteadyPull(from, shift, aim);
            double pullMisfit = PullMisfit(from, pulled, aim);
            if (pullMisfit < misfit)
            {
                misfit = pullMisfit;
                to = pulled;
            }
            // A wrong force does harm for up to a time constant. Negated so that a NaN fits, and ends the frame.
            return !(spring.span > 0 && misfit * Math.Min(spring.span, 1) > 1e-6 * m);
        }

        // The velocity nears S along aim as exp(-2 w t).
        Motion SteadyPull(Motion from, Vec shift, Vec aim)
        {
            double decayed = spring.Decayed, blend = decayed * (1 + spring.e), coast = T / 4 * blend;
            double thrust = dt - coast;
            if (spring.IsBrief) thrust = T / 4 * (2 * (spring.k * decayed - spring.rise) + decayed * decayed);
            Vec v = from.velocity;
            return from.After(coast * v + thrust * S * aim, shift, v + blend * (S * aim - v));
        }

        // How far the gap may get beyond m.
        double SpringMisfit(Motion from, Motion to, Vec shift)
        {
            Vec gap = from.gap, v = from.velocity;
            double start = gap.Length, end = to.gap.Length;
            double curvature = (T * v - gap).Length + (spring.span * (gap - T / 2 * v) - shift).Length;
            return Math.Max(Math.Max(start, end), (start + end) / 2 + Bulge(curvature)) - m;
        }

        // The true pull is weaker if the gap falls below m, and askew if it turns.
        double PullMisfit(Motion from, Motion to, Vec aim)
        {
            double start = from.gap.Dot(aim), end = to.gap.Dot(aim);
            double middle = (start + end) / 2 - Bulge((T * from.velocity - m * aim).Length);
            double pull = Math.Min(Math.Min(start, end), middle);
            if (from.gap.Length > 0) pull = Math.Min(pull, m * (start / from.gap.Length));
            if (to.gap.Length > 0) pull = Math.Min(pull, m * (end / to.gap.Length));
            return m - Math.Max(pull, -m);
        }

        // How far a path of this curvature can stray from the straight line between its ends.
        double Bulge(double curvature) => spring.span * spring.span / 4 * curvature;
    }
}
