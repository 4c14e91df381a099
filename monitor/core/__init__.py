"""The counting itself: arrays in, arrays out. Nothing here does I/O or reads a clock."""
