"""A game loop that shows where jitter comes from."""
