"""Making tasks."""

import json
import operator
import os
import warnings
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _native
from ._settings import encode
from .errors import PuzzleError

MOST_SAMPLES = 100_000

#: A number, a `range`, or both ends of one, as `(3, 10)`, `[3, 10]` or `"3..10"`.
Range = int | range | tuple[int, int] | list[int] | str


class _EveryRow(TypedDict):
    id: str
    prompt: Any
    answer: str | None
    rules: str
    pegs: int
    disks: int
    start: str
    goal: str
    allow_reverse: bool
    optimal: str


class TaskRow(_EveryRow, TypedDict, total=False):
    """A row of ``hanoi tasks``. `optimal` is a string, since Arrow's integers end at 64 bits.

    `prompt` is a string, or a chat if that was asked for.
    """

    extract: bool
    notation: str
    peg_base: int
    next_move: bool
    sample: int
    custom_id: str


def tasks(
    disks: Range | None = None,
    count: int | None = None,
    seed: int = 0,
    *,
    distance: Range | None = None,
    split: Literal["train", "test"] | None = None,
    samples: int | None = None,
    prompt: str | os.PathLike[str] | None = None,
    answer_format: Literal["moves", "triples", "step"] | None = None,
    chat: bool = False,
    **puzzle: Any,
) -> list[TaskRow]:
    """Make `count` different tasks of each size: by default ten, or all if there are fewer.

    The start and goal are random unless given. `distance` is the fewest moves that solve a task.
    `prompt` is the name of a built-in prompt, a wording with slots, or the `Path` of one. With
    `chat`, each prompt is a list of messages, to which a trainer applies the model's template.
    """
    for name, number in (("count", count), ("seed", seed)):
        if number is not None and not 0 <= operator.index(number) < 2**64:
            raise PuzzleError(f"{name} must be a whole number from 0 to 2**64 - 1")
    if samples is not None and not 1 <= operator.index(samples) <= MOST_SAMPLES:
        raise PuzzleError(f"samples must be a whole number from 1 to {MOST_SAMPLES:,}")
    # A task's whole row may be passed as the puzzle, and its prompt has no slots.
    wording, format_name = _wording(None if "id" in puzzle else prompt, answer_format)
    request = {"disks": _range(disks), "count": count, "seed": seed, "distance": _range(distance)}
    request |= {"split": split, "samples": samples, "wording": wording, "format": format_name}
    made = _native.TaskRows(encode(puzzle), request)
    if made.warning:
        warnings.warn(made.warning, stacklevel=2)
    rows: list[TaskRow] = [
        row for batch in iter(made.next_batch, None) for row in json.loads(batch)
    ]
    for row in rows if chat else []:
        row["prompt"] = [{"role": "user", "content": row["prompt"]}]
    return rows


def _wording(prompt: str | os.PathLike[str] | None, format: str | None) -> tuple[str | None, str]:
    """The wording, unless the prompt is built in, and the name of the answer's format."""
    if isinstance(prompt, os.PathLike):
        return Path(prompt).read_text(encoding="utf-8-sig"), format or "moves"
    if prompt and "{" in prompt:
        return prompt, format or "moves"
    if prompt and format and prompt != format:
        raise PuzzleError("a built-in prompt has its own answer_format")
    return None, prompt or format or "moves"


def _range(span: Range | None) -> str | None:
    if isinstance(span, range):
        if span.step != 1:
            raise PuzzleError("a range of disks or distances must have the step 1")
        return f"{span.start}..{span.stop - 1}"
    if isinstance(span, tuple | list) and len(span) == 2:
        return f"{span[0]}..{span[1]}"
    return None if span is None else str(span)
