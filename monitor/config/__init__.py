"""Typed settings, and the strict YAML reader that fills them."""
