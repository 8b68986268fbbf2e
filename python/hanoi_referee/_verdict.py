"""A verdict, with the keys of ``hanoi check --json`` as attributes."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

Certainty = Literal["exact", "presumed", "unknown"]
#: JSON holds these as strings, since they can pass 64 bits.
LONG_COUNTS = ("optimal", "remaining")


@dataclass(frozen=True)
class Refusal:
    """The first illegal move. Its index and line count from 1."""

    index: int
    reason: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Suggestion:
    """An option under which the same text would be read, or solved."""

    option: str
    value: str | None
    message: str


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What the referee makes of some moves."""

    outcome: Literal["solved", "unfinished", "illegal", "unreadable"]
    accepted: int
    refusal: Refusal | None
    position: str | None
    optimal: int | None
    optimal_certainty: Certainty
    remaining: int | None
    certainty: Certainty
    first_detour: int | None


@dataclass(frozen=True, kw_only=True)
class Verdict(Judgement):
    """The whole verdict on a text."""

    score: float
    disks: int
    pegs: int
    rules: str
    notes: list[str]
    cause: str | None
    partial: Judgement | None
    first_wrong_board: int | None
    suggestions: list[Suggestion]
    error: str | None = None
    candidates: "list[Candidate] | None" = None
    id: Any = None
    meta: Any = None
    model: str | None = None
    tokens: int | None = None
    truncated: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        """The verdict as JSON values, which ``hanoi report`` reads."""
        return asdict(self, dict_factory=_as_json)

    def to_row(self) -> dict[str, str | int | float | bool]:
        """The verdict as a flat row, with the same keys and types whatever it holds.

        No value is None, since `datasets` takes a column's type from its first rows. What is absent
        is an empty string, -1 or False. `meta` is JSON, and the counts that can pass 64 bits are
        strings.
        """
        refusal = self.refusal or Refusal(index=-1, reason="", message="")
        texts = {
            "id": self.id,
            "model": self.model,
            "outcome": self.outcome,
            "rules": self.rules,
            "position": self.position,
            "optimal": self.optimal,
            "optimal_certainty": self.optimal_certainty,
            "remaining": self.remaining,
            "certainty": self.certainty,
            "refusal_reason": refusal.reason,
            "refusal_message": refusal.message,
            "cause": self.cause,
            "error": self.error,
            "meta": None if self.meta is None else json.dumps(self.meta, default=str),
        }
        counts = {
            "disks": self.disks,
            "pegs": self.pegs,
            "accepted": self.accepted,
            "first_detour": self.first_detour,
            "first_wrong_board": self.first_wrong_board,
            "refusal_index": refusal.index,
            "refusal_line": refusal.line,
            "tokens": self.tokens,
        }
        return {
            **{key: "" if text is None else str(text) for key, text in texts.items()},
            **{key: -1 if count is None else count for key, count in counts.items()},
            "score": float(self.score),
            "solved": self.outcome == "solved",
            "truncated": bool(self.truncated),
        }


@dataclass(frozen=True, kw_only=True)
class Candidate(Verdict):
    """One of the lists in a reply, with its first and last line, and the characters before it."""

    lines: list[int]
    thinking: bool
    chosen: bool
    offset: int = 0


def _as_json(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    only_if_set: tuple[str, ...] = ("error", "candidates", "id", "meta", "line")
    if any(key == "chosen" for key, _ in fields):
        # These describe the whole reply, and not one of its lists.
        only_if_set += ("model", "tokens", "truncated")
    return {
        key: str(value) if key in LONG_COUNTS and value is not None else value
        for key, value in fields
        if value is not None or key not in only_if_set
    }


def attributes(keys: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a verdict, or of a part of one, from its JSON."""
    found = {
        key: int(value) if key in LONG_COUNTS and value is not None else value
        for key, value in keys.items()
    }
    if keys["refusal"]:
        found["refusal"] = Refusal(**keys["refusal"])
    if keys.get("partial"):
        found["partial"] = Judgement(**attributes(keys["partial"]))
    if "suggestions" in keys:
        found["suggestions"] = [Suggestion(**each) for each in keys["suggestions"]]
    if "candidates" in keys:
        found["candidates"] = [Candidate(**attributes(each)) for each in keys["candidates"]]
    return found
