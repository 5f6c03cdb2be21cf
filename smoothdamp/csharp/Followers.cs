using UnityEngine;

// A follower holds what has to last from one frame to the next, and needs no setting up. Keep it in a field that is
// not readonly, or in an array: Step changes it, and a property or a List would hand Step a copy.
namespace SmoothDamping
{
    using Internal;

    /// <summary>Replaces Mathf.SmoothDamp.</summary>
    public struct FloatFollower
    {
        float? previousTarget;
        Vector3 velocity;

        /// <summary>Units a second.</summary>
        public float Velocity { get { return velocity.x; } set { velocity.x = value; } }

        /// <summary>The position after one frame. deltaTime defaults to Time.deltaTime.</summary>
        public float Step(float current, float target, Smoothing smoothing, float? deltaTime = null)
        {
            Vector3 next = Solver.Step(current, target, previousTarget ?? target, ref velocity, smoothing, deltaTime);
            previousTarget = target;
            return next.x;
        }

        /// <summary>Step, for a target of current + offset, such as input * speed. Stops dead on release.</summary>
        public float StepRelative(float current, float offset, Smoothing smoothing, float? deltaTime = null)
        {
            previousTarget = null;
            return Solver.StepRelative(current, offset, ref velocity, smoothing, deltaTime).x;
        }

        /// <summary>The target did not travel to where the next Step finds it. Keeps the velocity.</summary>
        public void TargetJumped() => previousTarget = null;

        /// <summary>The target jumped by this much, besides its own motion. Keeps the velocity.</summary>
        public void TargetJumped(float by) => previousTarget += by;

        /// <summary>Comes to rest and forgets the target.</summary>
        public void Reset() => this = default(FloatFollower);
    }

    /// <summary>Replaces Mathf.SmoothDampAngle: degrees, the short way round. The result is not wrapped.</summary>
    public struct AngleFollower
    {
        float? previousTarget;
        Vector3 velocity;

        /// <summary>Degrees a second.</summary>
        public float Velocity { get { return velocity.x; } set { velocity.x = value; } }

        /// <summary>The angle after one frame. deltaTime defaults to Time.deltaTime.</summary>
        public float Step(float current, float target, Smoothing smoothing, float? deltaTime = null)
        {
            float nearTarget = target, nearPrevious = previousTarget ?? target;
            Angles.Unwrap(current, ref nearTarget, ref nearPrevious);
            Vector3 next = Solver.Step(current, nearTarget, nearPrevious, ref velocity, smoothing, deltaTime);
            previousTarget = target;
            return next.x;
        }

        /// <summary>Step, for a target of current + offset, such as input * speed. Stops dead on release.</summary>
        public float StepRelative(float current, float offset, Smoothing smoothing, float? deltaTime = null)
        {
            previousTarget = null;
            return Solver.StepRelative(current, offset, ref velocity, smoothing, deltaTime).x;
        }

        /// <summary>The target did not travel to where the next Step finds it. Keeps the velocity.</summary>
        public void TargetJumped() => previousTarget = null;

        /// <summary>The target jumped by this much, besides its own motion. Keeps the velocity.</summary>
        public void TargetJumped(float by) => previousTarget += by;

        /// <summary>Comes to rest and forgets the target.</summary>
        public void Reset() => this = default(AngleFollower);
    }

    /// <summary>Replaces Vector2.SmoothDamp.</summary>
    public struct Vector2Follower
    {
        Vector2? previousTarget;
        Vector3 velocity;

        /// <summary>Units a second.</summary>
        public Vector2 Velocity { get { return velocity; } set { velocity = value; } }

        /// <summary>The position after one frame. deltaTime defaults to Time.deltaTime.</summary>
        public Vector2 Step(Vector2 current, Vector2 target, Smoothing smoothing, float? deltaTime = null)
        {
            Vector2 next = Solver.Step(current, target, previousTarget ?? target, ref velocity, smoothing, deltaTime);
            previousTarget = target;
            return next;
        }

        /// <summary>Step, for a target of current + offset, such as input * speed. Stops dead on release.</summary>
        public Vector2 StepRelative(Vector2 current, Vector2 offset, Smoothing smoothing, float? deltaTime = null)
        {
            previousTarget = null;
            return Solver.StepRelative(current, offset, ref velocity, smoothing, deltaTime);
        }

        /// <summary>The target did not travel to where the next Step finds it. Keeps the velocity.</summary>
        public void TargetJumped() => previousTarget = null;

        /// <summary>The target jumped by this much, besides its own motion. Keeps the velocity.</summary>
        public void TargetJumped(Vector2 by) => previousTarget += by;

        /// <summary>Comes to rest and forgets the target.</summary>
        public void Reset() => this = default(Vector2Follower);
    }

    /// <summary>Replaces Vector3.SmoothDamp.</summary>
    public struct Vector3Follower
    {
        Vector3? previousTarget;
        Vector3 velocity;

        /// <summary>Units a second.</summary>
        public Vector3 Velocity { get { return velocity; } set { velocity = value; } }

        /// <summary>The position after one frame. deltaTime defaults to Time.deltaTime.</summary>
        public Vector3 Step(Vector3 current, Vector3 target, Smoothing smoothing, float? deltaTime = null)
        {
            Vector3 next = Solver.Step(current, target, previousTarget ?? target, ref velocity, smoothing, deltaTime);
            previousTarget = target;
            return next;
        }

        /// <summary>Step, for a target of current + offset, such as input * speed. Stops dead on release.</summary>
        public Vector3 StepRelative(Vector3 current, Vector3 offset, Smoothing smoothing, float? deltaTime = null)
        {
            previousTarget = null;
            return Solver.StepRelative(current, offset, ref velocity, smoothing, deltaTime);
        }

        /// <summary>The target did not travel to where the next Step finds it. Keeps the velocity.</summary>
        public void TargetJumped() => previousTarget = null;

        /// <summary>The target jumped by this much, besides its own motion. Keeps the velocity.</summary>
        public void TargetJumped(Vector3 by) => previousTarget += by;

        /// <summary>Comes to rest and forgets the target.</summary>
        public void Reset() => this = default(Vector3Follower);
    }

    /// <summary>Follows a rotation by the short arc. A quaternion of all zeros counts as the identity.</summary>
    public struct QuaternionFollower
    {
        Quaternion? previousTarget;
        Vector3 velocity;

        /// <summary>The axis in world space, times degrees a second.</summary>
        public Vector3 Velocity { get { return velocity; } set { velocity = value; } }

        /// <summary>The rotation after one frame. deltaTime defaults to Time.deltaTime.</summary>
        public Quaternion Step(Quaternion current, Quaternion target, Smoothing smoothing, float? deltaTime = null)
        {
            Vec gap = Rotation.Between(current, target), shift = Rotation.Between(previousTarget ?? target, target);
            Vec turn = Solver.Step(new Vec(), gap, gap - shift, ref velocity, smoothing, deltaTime);
            previousTarget = target;
            return Rotation.Turn(current, turn);
        }

        /// <summary>Step, for a target that stays ahead by offset: an axis in world space, times degrees.</summary>
        public Quaternion StepRelative(Quaternion current, Vector3 offset, Smoothing smoothing, float? deltaTime = null)
        {
            previousTarget = null;
            Vec turn = Solver.StepRelative(new Vec(), offset, ref velocity, smoothing, deltaTime);
            return Rotation.Turn(current, turn);
        }

        /// <summary>The target did not travel to where the next Step finds it. Keeps the velocity.</summary>
        public void TargetJumped() => previousTarget = null;

        /// <summary>The target jumped by this much, besides its own motion. Keeps the velocity.</summary>
        public void TargetJumped(Quaternion by)
        {
            if (previousTarget.HasValue) previousTarget = Rotation.Compose(by, previousTarget.Value);
        }

        /// <summary>Comes to rest and forgets the target.</summary>
        public void Reset() => this = default(QuaternionFollower);
    }
}
