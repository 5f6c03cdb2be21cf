"""Readers of captures and logs, on one way of decoding (`text`) and splitting (`table`)."""
