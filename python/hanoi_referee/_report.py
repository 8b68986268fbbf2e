"""Summing up verdicts, with the code of ``hanoi report``."""

import json
import operator
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._settings import is_null, plain, to_json
from ._verdict import Verdict


def report(
    verdicts: Iterable[Verdict | Mapping[str, Any]],
    by: str | Iterable[str] | None = None,
    pass_at: int | Iterable[int] | None = None,
    *,
    compare: str | None = None,
) -> list[dict[str, Any]]:
    """The rows of ``hanoi report --json``, one for each group.

    A verdict is a `Verdict`, its `to_dict` or its `to_row`, or a line of ``hanoi check --json``.
    Those with one `id` are samples of one task.
    """
    keys = by.split(",") if isinstance(by, str) else list(by or [])
    sizes = plain(pass_at) if pass_at is not None else []
    sizes = [operator.index(k) for k in (sizes if isinstance(sizes, Iterable) else [sizes])]
    if not all(1 <= k < 2**32 for k in sizes):
        raise ValueError("pass@k needs a k of 1 or more")
    native = _native.Report(keys, sizes, compare)
    # A pandas frame iterates over its columns' names.
    rows = verdicts.to_dict("records") if hasattr(verdicts, "iloc") else verdicts  # type: ignore[attr-defined]
    for verdict in rows:
        native.add(to_json(_without_nan(_as_json(verdict))))
    groups: list[dict[str, Any]] = json.loads(native.finish())
    return groups


def _as_json(verdict: Verdict | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(verdict, Verdict):
        return verdict.to_dict()
    if not isinstance(verdict, Mapping):
        raise TypeError(f"a verdict is a Verdict or a dict, not {type(verdict).__name__}")
    if "refusal_index" not in verdict:
        return dict(verdict)
    row: dict[str, Any] = {
        key: None if value in ("", -1) else value for key, value in _without_nan(verdict).items()
    }
    row["refusal"] = {key: row.get(f"refusal_{key}") for key in ("index", "line", "reason")}
    if isinstance(row.get("meta"), str):
        row["meta"] = json.loads(row["meta"])
    return row


def _without_nan(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if is_null(value) else value
