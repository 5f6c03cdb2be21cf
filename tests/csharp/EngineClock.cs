// Compiled into the stand-in for UnityEngine, whose clock only its own assembly can set.
using StandIn;

public static class EngineClock
{
    static EngineClock() { Scene.Current = new Scene(); }

    public static void SetDeltaTime(float dt) => Scene.Current.Clock.deltaTime = dt;
}
