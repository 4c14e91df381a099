"""The daemon on an embedded broker, with simulated traffic."""
