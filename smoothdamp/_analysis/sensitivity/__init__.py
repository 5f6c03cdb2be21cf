"""How much a smoother's motion depends on frame timing, and why."""
