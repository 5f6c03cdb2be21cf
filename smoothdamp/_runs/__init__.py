"""Runs of the core's scenario: simulate, sweep and replay."""
