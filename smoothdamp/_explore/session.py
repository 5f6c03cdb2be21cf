"""Smoothers that follow an input as it arrives."""

from collections import deque
from typing import Any

import numpy as np

from .._base.structs import Doubles
from .._runs.simulate import resume, simulate
from .._runs.trace import Trace
from ..timing import Recorded

HISTORY_SECONDS = 6.0
_MOST_FRAMES = 100_000  # in one call of `advance`, however short the frames are


class Session:
    """Each follower's recent past, as the short runs that make it up."""

    def __init__(self) -> None:
        self.time = 0.0
        self.runs: dict[str, deque[tuple[float, Trace]]] = {}
        self._unplayed_seconds = 0.0
        self._next_frame = 0

    def advance(
        self,
        seconds: float,
        input: float,
        frame_times: Doubles,
        followers: dict[str, dict[str, Any]],
    ) -> None:
        """Plays the frames that end within `seconds`, and carries the rest of that time over."""
        frames = self._due_frames(seconds, frame_times)
        if not frames.size:
            return
        duration = float(frames.sum())
        # A timing would start again in each short run, and never reach its hitch.
        now: dict[str, Any] = {"input": input, "dt": Recorded(frames), "duration": duration}
        for name, follower in followers.items():
            runs = self.runs.setdefault(name, deque())
            settings = follower | now
            run = resume(runs[-1][1], **settings) if runs else simulate(**settings)
            runs.append((self.time, run))
            while len(runs) > 1 and runs[1][0] < self.time - HISTORY_SECONDS:
                runs.popleft()
        self.time += duration

    def _due_frames(self, seconds: float, frame_times: Doubles) -> Doubles:
        self._unplayed_seconds += seconds
        most = min(int(self._unplayed_seconds / frame_times.min()) + 1, _MOST_FRAMES)
        coming = frame_times.take(np.arange(most) + self._next_frame, mode="wrap")
        frames = coming[coming.cumsum() <= self._unplayed_seconds]
        self._unplayed_seconds -= float(frames.sum())
        self._next_frame = (self._next_frame + len(frames)) % len(frame_times)
        return frames

    def path(self, smoother: str) -> tuple[Doubles, Doubles, Doubles]:
        """Each remembered frame's time before now, and its position and target."""
        if not (runs := self.runs.get(smoother)):
            return np.zeros(1), np.zeros(1), np.zeros(1)
        return (
            np.concatenate([start + run.end_time for start, run in runs]) - self.time,
            np.concatenate([run.end_position for _, run in runs], dtype=np.float64),
            np.concatenate([run.target for _, run in runs], dtype=np.float64),
        )
