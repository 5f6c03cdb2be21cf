"""Answers that are worked out from finished runs. Nothing here draws."""
