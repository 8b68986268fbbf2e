"""The data and the judge of hanoi.yaml, a task for lm-evaluation-harness."""

from typing import Any

import datasets
import hanoi_referee


def load(disks: str, count: int, **others: Any) -> dict[str, datasets.Dataset]:
    return {"test": datasets.Dataset.from_list(hanoi_referee.tasks(disks, count, split="test"))}


def judge(row: dict[str, Any], replies: list[str]) -> dict[str, float]:
    verdict = hanoi_referee.grade(replies[0], **row)
    return {"solved": float(verdict.outcome == "solved"), "score": verdict.score}
