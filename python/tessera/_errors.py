"""How the package reports trouble."""

import difflib
import os
import sys
import warnings
from collections.abc import Iterable


class Error(Exception):
    """Bad input, or a failed write. As text it is the line that the command would print.

    `message` is that line without its place. The parts of the place that are unknown are empty or 0.
    """

    def __init__(self, text: str, message: str = "", file: str = "", line: int = 0, column: int = 0,
                 pointer: str = "") -> None:
        super().__init__(text)
        self.message, self.file, self.line, self.column, self.pointer = message or text, file, line, column, pointer

    def __str__(self) -> str:
        return str(self.args[0])


class UnknownName(Error, KeyError):
    pass


class UnknownKey(Error, AttributeError):
    pass


class SceneWarning(UserWarning):
    """What the command would print as a warning."""


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """The end of a message, which may be empty."""
    nearest = difflib.get_close_matches(str(word), known, n=1)
    return f'; did you mean "{nearest[0]}"?' if nearest else ""


def warn(text: str) -> None:
    """Lays a warning at the line that called into the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, SceneWarning, stacklevel=level)
