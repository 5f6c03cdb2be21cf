"""The simulator of a camera behind a rigid body, which computes whole runs at once."""
