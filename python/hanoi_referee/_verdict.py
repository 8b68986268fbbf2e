"""A verdict, with the keys of ``hanoi check --json`` as attributes."""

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

    def to_dict(self) -> dict[str, Any]:
        """The verdict as JSON values, which ``hanoi report`` reads."""
        return asdict(self, dict_factory=_as_json)


@dataclass(frozen=True, kw_only=True)
class Candidate(Verdict):
    """One of the lists in a reply, with its first and last line."""

    lines: list[int]
    thinking: bool
    chosen: bool


def _as_json(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    only_if_set = ("error", "candidates", "id", "meta", "line")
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
