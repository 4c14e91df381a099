"""Small configurations that differ from a valid one by a few lines."""

KAFKA = "kafka:\n  bootstrap_servers: localhost:9092\n"
MODELS = "models:\n  m:\n    predictions: {topic: p}\n    outcomes: {topic: o}\n"


def _indented(lines, spaces):
    return "".join(f"{' ' * spaces}{line}\n" for line in lines)


def top(*lines):
    """The lines start at line 7."""
    return KAFKA + MODELS + _indented(lines, 0)


def model(*lines):
    """The lines start at line 7, in the model `m`."""
    return KAFKA + MODELS + _indented(lines, 4)


def kafka(*lines):
    """The lines start at line 7, under `kafka`."""
    return MODELS + KAFKA + _indented(lines, 2)


def servers(value):
    """The value is on line 6."""
    return f"{MODELS}kafka:\n  bootstrap_servers: {value}\n"


def streams(predictions="{topic: p}", outcomes="{topic: o}"):
    """The streams are on lines 5 and 6."""
    return f"{KAFKA}models:\n  m:\n    predictions: {predictions}\n    outcomes: {outcomes}\n"
