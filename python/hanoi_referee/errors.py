"""The package's exceptions."""


class HanoiError(Exception):
    """The base of them all."""


class PuzzleError(HanoiError, ValueError):
    """The arguments describe no puzzle, or no set of tasks."""


class IllegalMoveError(HanoiError, ValueError):
    """The referee refused a move, which changed nothing."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message, reason)
        #: Why, for programs, such as ``LARGER_ON_SMALLER``.
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[0])


class NoMoveError(HanoiError, ValueError):
    """There is no move to undo, or to hint at."""


class ServerError(HanoiError, ConnectionError):
    """The server could not be reached, or turned the call down."""
