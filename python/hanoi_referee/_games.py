"""Solutions, and games."""

import json
import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

from . import _native
from ._settings import encode

Peg = int | str


class Move(NamedTuple):
    """A disk going from one peg to another. All three count from 1."""

    disk: int
    from_peg: int
    to_peg: int

    def __str__(self) -> str:
        source, target = (chr(ord("A") + peg - 1) for peg in (self.from_peg, self.to_peg))
        return f"Move disk {self.disk} from {source} to {target}"


class Solution:
    """A shortest solution, whose moves are made as they are read. Any index takes the same time."""

    def __init__(self, disks: int | None = None, **puzzle: Any) -> None:
        self._settings = encode({"disks": disks, **puzzle})
        self._inner = _native.Solution(self._settings)

    @property
    def length(self) -> int:
        """How many moves there are. Unlike `len`, this can pass 63 bits."""
        return self._inner.length()

    @property
    def certainty(self) -> str:
        """``exact``, or ``presumed`` if it is not proven to be shortest."""
        return "exact" if self._inner.is_proven() else "presumed"

    def __len__(self) -> int:
        return self.length

    def __bool__(self) -> bool:
        return self.length > 0

    def __iter__(self) -> Iterator[Move]:
        return map(Move._make, self._inner.moves_after(0))

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[at] for at in range(self.length)[index]]
        return Move._make(next(self._inner.moves_after(range(self.length)[index])))

    def __repr__(self) -> str:
        return f"<Solution of {self.length} moves>"

    def __getstate__(self) -> str:
        return self._settings

    def __setstate__(self, settings: str) -> None:
        self._settings, self._inner = settings, _native.Solution(settings)


def solve(disks: int | None = None, **puzzle: Any) -> Solution:
    """A shortest solution. By default the puzzle is three disks, from the first peg to the last."""
    return Solution(disks, **puzzle)


class Game:
    """A puzzle in play. The keywords are those of `solve`."""

    _inner: "_native.LocalGame | _native.RemoteGame"

    def __init__(self, disks: int | None = None, **puzzle: Any) -> None:
        self._inner = _native.LocalGame(encode({"disks": disks, **puzzle}))

    def move(self, move: Peg | Sequence[Peg], to: Peg | None = None) -> Move:
        """Play a `Move`, a text such as ``"AC"``, or two pegs, as letters or as numbers from 1.

        An illegal move raises `IllegalMoveError`, and changes nothing.
        """
        if to is None and isinstance(move, str | int):
            return Move._make(self._inner.play(str(move)))
        parts: list[Any] = [move, to] if to is not None else list(move)  # type: ignore[arg-type]
        if len(parts) not in (2, 3):
            raise ValueError("this is not one move; a move is two pegs, or a disk and two pegs")
        disk = _number(parts[0]) if len(parts) == 3 else None
        source, target = (peg if isinstance(peg, str) else _number(peg) for peg in parts[-2:])
        return Move._make(self._inner.play((disk, source, target)))

    def undo(self, count: int = 1) -> None:
        """Take back the last moves. If fewer stand, raise `NoMoveError` and take back none."""
        if operator.index(count) < 1:
            raise ValueError("count must be at least 1")
        self._inner.undo(count)

    def hint(self) -> Move:
        """A best next move. At the goal or at a dead end, raise `NoMoveError`."""
        return Move._make(self._inner.hint())

    @property
    def legal_moves(self) -> list[Move]:
        """Every move that would be accepted now."""
        return [Move._make(move) for move in self._inner.standing()["legal_moves"]]

    @property
    def history(self) -> list[Move]:
        """The moves that stand: those played and not undone."""
        return [Move._make(move) for move in self._inner.history()]

    @property
    def moves(self) -> int:
        """How many moves stand."""
        return self._inner.standing()["moves"]

    @property
    def remaining(self) -> int | None:
        """The fewest moves from here; `None` at a dead end, or if the puzzle is too large."""
        return self._inner.standing()["remaining"]

    @property
    def optimal(self) -> int | None:
        """The fewest moves from the start, if that is known."""
        return self._inner.standing()["optimal"]

    @property
    def position(self) -> str:
        """The pegs split by ``/``, each from the bottom up, as in ``3,2//1``."""
        return self._inner.standing()["position"]

    @property
    def solved(self) -> bool:
        """Whether it is at its goal."""
        return self._inner.standing()["solved"]

    @property
    def puzzle(self) -> dict[str, Any]:
        """The keywords that give this game's puzzle, for `solve` or `grade`."""
        return dict(json.loads(self._inner.standing()["settings"]))

    def __str__(self) -> str:
        return _native.draw_text(self.position)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.position}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.puzzle, self.history)


def _number(value: Any) -> int:
    try:
        number = int(value) if isinstance(value, str) else operator.index(value)
    except TypeError:
        raise ValueError(f"a disk or a peg cannot be a {type(value).__name__}") from None
    if not 0 <= number < 2**32:
        raise ValueError("disks and pegs count from 1")
    return number


def _replayed(puzzle: dict[str, Any], history: list[Move]) -> Game:
    game = Game(**puzzle)
    for move in history:
        game.move(move)
    return game
