// Calls the method named by the first argument on rows of float32 from standard input.
// In: current, target, previous target and velocity (three floats each), smooth time, speed, dt.
// Out: position and velocity (three floats each). Fails if a call allocates.
using System;
using System.IO;
using UnityEngine;

static class Driver
{
    static Vector3 Call(string method, Vector3 x, Vector3 g, Vector3 p, ref Vector3 v, float T, float S, float dt)
    {
        switch (method)
        {
            case "Exact": x.x = Smooth.Exact(x.x, g.x, p.x, ref v.x, T, S, dt); return x;
            case "ExactAngle": x.x = Smooth.ExactAngle(x.x, g.x, p.x, ref v.x, T, S, dt); return x;
            case "MovingTargetGems": x.x = Smooth.MovingTargetGems(x.x, g.x, p.x, ref v.x, T, S, dt); return x;
            case "MovingTargetGemsAngle": x.x = Smooth.MovingTargetGemsAngle(x.x, g.x, p.x, ref v.x, T, S, dt); return x;
            case "Vector2":
                Vector2 flat = v;
                x = Smooth.Exact(x, g, p, ref flat, T, S, dt);
                v = flat;
                return x;
            case "Vector3": return Smooth.Exact(x, g, p, ref v, T, S, dt);
        }
        Time.deltaTime = dt;
        switch (method)
        {
            case "DefaultExact": x.x = Smooth.Exact(x.x, g.x, p.x, ref v.x, T); return x;
            case "DefaultExactAngle": x.x = Smooth.ExactAngle(x.x, g.x, p.x, ref v.x, T); return x;
            case "DefaultMovingTargetGems": x.x = Smooth.MovingTargetGems(x.x, g.x, p.x, ref v.x, T); return x;
            case "DefaultMovingTargetGemsAngle": x.x = Smooth.MovingTargetGemsAngle(x.x, g.x, p.x, ref v.x, T); return x;
            case "DefaultVector2":
                Vector2 flat = v;
                x = Smooth.Exact(x, g, p, ref flat, T);
                v = flat;
                return x;
            case "DefaultVector3": return Smooth.Exact(x, g, p, ref v, T);
        }
        throw new ArgumentException(method);
    }

    static Vector3 Read(BinaryReader from) => new Vector3(from.ReadSingle(), from.ReadSingle(), from.ReadSingle());

    static void Write(BinaryWriter to, Vector3 a) { to.Write(a.x); to.Write(a.y); to.Write(a.z); }

    // Returns the bytes that the calls allocated.
    static long CallEach(string method, MemoryStream rows, Stream results)
    {
        rows.Position = 0;
        var input = new BinaryReader(rows);
        long allocated = 0;
        using (var output = new BinaryWriter(new BufferedStream(results)))
        {
            while (rows.Position < rows.Length)
            {
                Vector3 x = Read(input), g = Read(input), p = Read(input), v = Read(input), rest = Read(input);
                long before = GC.GetAllocatedBytesForCurrentThread();
                Vector3 y = Call(method, x, g, p, ref v, rest.x, rest.y, rest.z);
                allocated += GC.GetAllocatedBytesForCurrentThread() - before;
                Write(output, y);
                Write(output, v);
            }
        }
        return allocated;
    }

    static void Main(string[] arguments)
    {
        var rows = new MemoryStream();
        Console.OpenStandardInput().CopyTo(rows);
        CallEach(arguments[0], rows, Stream.Null); // the runtime allocates when it first meets a path
        long allocated = CallEach(arguments[0], rows, Console.OpenStandardOutput());
        if (allocated != 0) throw new Exception($"The calls allocated {allocated} bytes.");
    }
}
