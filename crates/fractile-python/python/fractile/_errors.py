"""What is raised, and what is warned of."""


class Error(ValueError):
    """A request that cannot be met. The message says why."""

    # Tracebacks then name it as users do.
    __module__ = "fractile"


class _Diagnostic(Exception):
    """What is said of one place in a recipe."""

    def __init__(
        self, message: str, summary: str, help: str | None, line: int, column: int, file: str | None = None
    ) -> None:
        # All are passed on, so that it is pickled whole on its way back from a worker.
        super().__init__(message, summary, help, line, column, file)
        self.summary = summary
        self.help = help
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return str(self.args[0])


class RecipeError(_Diagnostic, Error):
    """A mistake at one place in a recipe. It prints as the line with a caret, and any suggestion.

    Attributes:
        summary: What is wrong, in one line.
        help: What might put it right.
        file: The file that the line is in, if that is one which the recipe brought in with `use`.
        line: The line, from 1.
        column: The character in that line, from 1.
    """

    __module__ = "fractile"


class RecipeWarning(_Diagnostic, UserWarning):
    """A place in a recipe that works, but is unlikely to be what was meant. It has a `RecipeError`'s attributes."""

    __module__ = "fractile"
