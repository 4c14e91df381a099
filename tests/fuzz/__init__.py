"""Seeded damage to record batches and JSON values: `python -m tests.fuzz --help`."""
