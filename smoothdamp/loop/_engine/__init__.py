"""The simulator of a user's update order, which plays it part by part."""
