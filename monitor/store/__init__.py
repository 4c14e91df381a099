"""Checkpoints, and the open cases that do not fit in memory. docs/state.md gives the format."""
