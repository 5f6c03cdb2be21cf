"""A sensitivity as an HTML page, and as data for scripts."""
