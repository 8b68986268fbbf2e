"""Grading replies."""

import json
import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from types import EllipsisType
from typing import Any

from . import _native
from ._settings import ALIASES, PUZZLE_KEYS, READER_KEYS, encode, is_null, plain, to_json
from ._verdict import Verdict, attributes
from .errors import PuzzleError

KEYS = PUZZLE_KEYS + READER_KEYS
SIZE_KEYS = ("disks", "start", "goal")


def grade(
    text: str | Sequence[Any] | EllipsisType | None = ..., /, **puzzle_and_options: Any
) -> Verdict:
    """Judge the final answer in `text`: a string, a list of chat messages, or a list of moves.

    The keywords are the keys of a batch record, and `extract` is on unless it is set to false.
    Others are ignored, so that a task's whole row can be passed, with or without its `text`.
    A text of None, which an API returns when a model runs out of tokens, has no moves.
    """
    known = _settings(puzzle_and_options)
    for name in puzzle_and_options.keys() - known.keys():
        meant = _misspelt(name)
        if meant and meant not in known and not (meant == "disks" and "start" in known):
            raise TypeError(f"unexpected keyword argument {name!r}; did you mean {meant!r}?")
    if text is ... and "text" not in puzzle_and_options:
        raise TypeError("grade() needs a text, as its first argument or as the keyword text")
    text = puzzle_and_options.get("text") if text is None or text is ... else text
    found = json.loads(_native.grade(_reply(text), encode(known, KEYS)))
    return Verdict(**attributes(found), **_copied(puzzle_and_options))


def _copied(record: dict[str, Any]) -> dict[str, Any]:
    """A record may use the last three keys for something else, so other types are ignored."""
    model, tokens, truncated = (plain(record.get(key)) for key in ("model", "tokens", "truncated"))
    is_count = type(tokens) in (int, float) and tokens >= 0 and tokens % 1 == 0
    return {
        "id": record.get("id"),
        "meta": record.get("meta"),
        "model": model if isinstance(model, str) else None,
        "tokens": int(tokens) if is_count else None,
        "truncated": truncated if isinstance(truncated, bool) else None,
    }


def reward(completions: Iterable[Any], **columns: Any) -> list[float | None]:
    """Score each completion, as TRL's trainers ask for it.

    A keyword that `grade` knows is a column with a value for each completion, or one value for
    all. Others are ignored. A row whose puzzle columns are all null is some other task's, and gets
    None. No completion makes this raise, but a bad puzzle does.
    """
    if isinstance(completions, str):
        raise TypeError("completions must be a list; put one reply in brackets")
    texts = [_reply_or_nothing(completion) for completion in completions]
    given = {key: plain(values) for key, values in _settings(columns).items()}
    table = {key: _column(key, values, len(texts)) for key, values in given.items()}
    puzzle = [key for key in given if ALIASES.get(key, key) in PUZZLE_KEYS]
    if not puzzle and any(_misspelt(name) == "disks" for name in columns):
        warnings.warn("no column is called disks, so each puzzle has three", stacklevel=2)
    # One value for all, such as a rule set, does not make a row ours unless it gives the size.
    varying = [key for key in puzzle if not _is_single(given[key])]
    telling = varying + [key for key in SIZE_KEYS if key in given] if varying else []

    # A trainer samples each task several times, so the rows repeat.
    encoded: dict[str, str | None] = {}
    records = []
    for values in zip(*table.values(), strict=True) if table else [()] * len(texts):
        key = repr(values)
        if key not in encoded:
            row = dict(zip(table, values, strict=True))
            is_foreign = bool(telling) and all(is_null(plain(row[name])) for name in telling)
            encoded[key] = None if is_foreign else encode(row, KEYS)
        records.append(encoded[key])
    return _native.scores(texts, records)


def strict_reward(completions: Iterable[Any], **columns: Any) -> list[float | None]:
    """Like `reward`, but a reply must end with its moves, each on a line that matches `template`.

    By default that is the sentence that a task's prompt asks for. Nothing is guessed, so this is
    the reward to train on.
    """
    return reward(completions, **{**columns, "strict": True})


def _settings(arguments: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key in KEYS or key in ALIASES}


@lru_cache(maxsize=256)
def _misspelt(name: str) -> str | None:
    """A setting that is ignored for a slip would have the wrong puzzle judged in silence."""
    if name in ("n", "n_disks", "num_disks"):
        return "disks"
    return next(iter(get_close_matches(name.lower(), KEYS, n=1, cutoff=0.85)), None)


def _is_single(values: Any) -> bool:
    return isinstance(values, str) or not isinstance(values, Iterable)


def _column(key: str, values: Any, length: int) -> Sequence[Any]:
    if _is_single(values):
        return [values] * length
    column = list(values)
    are_names = all(isinstance(name, str) and "," not in name for name in column)
    if key in ("peg_names", "disk_names") and are_names:
        return [column] * length
    if len(column) != length:
        raise PuzzleError(f"{key} has {len(column)} values, for {length} completions")
    return column


def _reply(text: Any) -> str | None:
    """The text to judge, or None where the model gave none."""
    if text is None or isinstance(text, str):
        return text
    text = [text] if isinstance(text, dict) else plain(text)
    if not isinstance(text, list | tuple):
        raise TypeError(f"text must be a string or a list, not {type(text).__name__}")
    return _native.last_reply(to_json({"text": text}))


def _reply_or_nothing(completion: Any) -> str | None:
    try:
        return _reply(completion)
    except (TypeError, ValueError, RecursionError):
        return None
