// Plays rows of float32 from standard input, on the follower or static method that the argument names.
// After each row it writes the position (four floats) and the velocity (three). Fails if a row allocates.
using System;
using System.IO;
using UnityEngine;

abstract class Player
{
    public Quaternion position;
    public Vector3 velocity;

    public abstract int RowLength { get; }
    public abstract void Play(float[] row);
    public virtual bool MayAllocate(float[] row) => false;

    protected Vector3 Position
    {
        get { return new Vector3(position.x, position.y, position.z); }
        set { position = new Quaternion(value.x, value.y, value.z, 0); }
    }

    protected static Vector3 Vector(float[] row, int start) => new Vector3(row[start], row[start + 1], row[start + 2]);
}

static class Driver
{
    static Player Choose(string name) =>
        name.EndsWith("Follower") ? FollowerCommands.For(name) : (Player)new StaticCalls { method = name };

    // Returns the bytes that the rows allocated.
    static long PlayEach(Player player, MemoryStream rows, Stream results)
    {
        rows.Position = 0;
        var input = new BinaryReader(rows);
        var row = new float[player.RowLength];
        long allocated = 0;
        using (var output = new BinaryWriter(new BufferedStream(results)))
        {
            while (rows.Position < rows.Length)
            {
                for (int i = 0; i < row.Length; i++) row[i] = input.ReadSingle();
                long before = GC.GetAllocatedBytesForCurrentThread();
                player.Play(row);
                if (!player.MayAllocate(row)) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
                Quaternion y = player.position;
                Vector3 u = player.velocity;
                foreach (float a in new[] { y.x, y.y, y.z, y.w, u.x, u.y, u.z }) output.Write(a);
            }
        }
        return allocated;
    }

    static int Main(string[] arguments)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        var rows = new MemoryStream();
        if (GC.GetAllocatedBytesForCurrentThread() == before) return Fail("This runtime does not count allocations.");
        Console.OpenStandardInput().CopyTo(rows);
        try
        {
            PlayEach(Choose(arguments[0]), rows, Stream.Null); // the runtime allocates when it first meets a path
            long allocated = PlayEach(Choose(arguments[0]), rows, Console.OpenStandardOutput());
            return allocated == 0 ? 0 : Fail($"The calls allocated {allocated} bytes.");
        }
        catch (ArgumentException refusal)
        {
            return Fail(refusal.Message);
        }
    }

    static int Fail(string message)
    {
        Console.Error.Write(message);
        return 1;
    }
}
