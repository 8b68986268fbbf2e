"""Keyword arguments, as the JSON record that the native code reads."""

import json
import math
from collections.abc import Collection, Mapping
from typing import Any

from .errors import PuzzleError

PUZZLE_KEYS = ("disks", "pegs", "rules", "from", "to", "start", "goal", "scramble", "allow_reverse")
READER_KEYS = (
    "peg_base",
    "peg_names",
    "disk_numbers",
    "disk_names",
    "template",
    "notation",
    "extract",
    "strict",
    "answer_after",
    "all_answers",
    "next_move",
)
#: These describe no puzzle, but come with one in a task's row.
ROW_KEYS = ("id", "prompt", "answer", "optimal", "text", "meta", "sample", "custom_id")
#: These come in the row of a prompt other than the usual one, and only a grader needs them.
PROMPT_KEYS = ("extract", "notation", "peg_base", "next_move")
#: `from` is a keyword of Python's.
ALIASES = {"from_": "from", "from_peg": "from", "to_peg": "to"}


def plain(value: Any) -> Any:
    """NumPy's and PyTorch's values as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_null(value: Any) -> bool:
    """pandas writes a missing value as NaN, or as its own NA."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def to_json(value: Any) -> str:
    def fallback(odd: Any) -> Any:
        return odd.tolist() if hasattr(odd, "tolist") else str(odd)

    return json.dumps(value, ensure_ascii=False, default=fallback)


def encode(arguments: Mapping[str, Any], keys: Collection[str] = PUZZLE_KEYS) -> str:
    """The record of `arguments`, which must all be among `keys`."""
    record = {}
    for name, value in arguments.items():
        key, value = ALIASES.get(name, name), plain(value)
        if key in ROW_KEYS or key in PROMPT_KEYS and key not in keys:
            continue
        if key not in keys:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if is_null(value):
            continue
        if key in record:
            raise PuzzleError(f"{key} is given twice")
        record[key] = value
    return to_json(record)
