"""Long calls answer Ctrl-C within half a second."""

import pytest

from tests.helpers import run_python

# The delay is in seconds of the process's own CPU time, which a busy machine does not stretch. The
# signal comes from a thread, which shows that the call had let go of the GIL.
INTERRUPTED = """
    import signal, threading, time
    import numpy as np, xarray
    import smoothdamp as sd

    def press_ctrl_c():
        while time.process_time() < started + {after}:
            time.sleep(0.002)
        signal.raise_signal(signal.SIGINT)

    call = sd.{function}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = time.process_time()
    threading.Thread(target=press_ctrl_c, daemon=True).start()
    try:
        call({arguments})
    except KeyboardInterrupt:
        print(time.process_time() - started - {after})
"""
SLOW_STEP = "3, 0, 1, 1, dt=0.1, smoother='exact', previous_target=0"
HOURS_OF_WORK = "smooth_time=np.linspace(0.1, 1, 200_000), duration=800_000"
# Behind a fast target, a limited follower with a tiny smooth time cuts each frame into many pieces.
HARD_VECTORS = "*np.random.default_rng(0).normal(size=(3, 200_000, 3)), 1e-4, 1, dt=1"
HARD_RUN = "target=sd.inputs.Sine(13), max_speed=60, duration=50_000"
CALLS = {
    "simulate": ("simulate", "duration=800_000"),
    "follow": ("follow", "np.broadcast_to(np.float32(1), 100_000_000), 1, dt=0.02"),
    "steps": ("smooth_damp", f"np.broadcast_to(np.float32(0), 400_000_000), {SLOW_STEP}"),
    "steps with a cast": ("smooth_damp", f"np.broadcast_to(0, 400_000_000), {SLOW_STEP}"),
    "vectors": ("smooth_damp_vector", f"np.broadcast_to(np.float32(0), (10**8, 2)), {SLOW_STEP}"),
    "hard vectors": ("smooth_damp_vector", f"{HARD_VECTORS}, smoother='exact', previous_target=0"),
    "a hard run": ("simulate", f"'exact', smooth_time=0.002, {HARD_RUN}"),
    "a hard sweep": ("sweep", f"'exact', smooth_time=np.linspace(1e-5, 2e-3, 999), {HARD_RUN}"),
    "sweep": ("sweep", f"{HOURS_OF_WORK}, threads=1"),
    "sweep on threads": ("sweep", f"{HOURS_OF_WORK}, threads=2"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_stops_a_long_call_within_half_a_second(name):
    function, arguments = CALLS[name]
    finished = run_python(INTERRUPTED.format(function=function, arguments=arguments, after=0.2))
    assert finished.stdout, finished.stderr
    assert float(finished.stdout) < 0.5
