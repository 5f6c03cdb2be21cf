// The few names of Unity's that Smooth.cs and the manual's example use.
namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        // Unity converts both ways unasked, which could make an overload ambiguous.
        public static implicit operator Vector2(Vector3 a) => new Vector2(a.x, a.y);
        public static implicit operator Vector3(Vector2 a) => new Vector3(a.x, a.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator *(Vector3 a, float s) => new Vector3(a.x * s, a.y * s, a.z * s);
        public static Vector3 zero => new Vector3();
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public class SerializeField : System.Attribute { }
    public class TooltipAttribute : System.Attribute { public TooltipAttribute(string tooltip) { } }
    public static class Input { public static float GetAxisRaw(string axis) => 0; }
    public static class Time { public static float deltaTime; }
    public class Transform { public Vector3 position; public Quaternion rotation; }
    public class MonoBehaviour { public Transform transform; }
}
