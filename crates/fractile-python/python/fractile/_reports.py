"""Passes on the notes and warnings of the native module."""

import inspect
import logging
import warnings

_LOG = logging.getLogger("fractile")


def note(message: str) -> None:
    """Logs a choice that a job made, such as which field is the heights."""
    _LOG.info("%s", message)


def warn(warning: str | Warning) -> None:
    """Issues a warning at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
