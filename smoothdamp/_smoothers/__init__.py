"""Smoothers, built in or the user's own, and the functions that step them."""
