"""Expected failures. Each message names the cause and the fix, and is shown without a traceback."""


class MonitorError(Exception):
    """Something failed while running."""

    exit_status = 1


class InputError(MonitorError):
    """The command line, the configuration or an input file is wrong."""

    exit_status = 2
