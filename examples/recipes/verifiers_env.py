"""An environment for verifiers. With this folder on PYTHONPATH: vf-eval verifiers_env -m MODEL"""

from typing import Any, Literal

import datasets
import hanoi_referee
import verifiers


def hanoi_score(completion: list[Any], info: dict[str, Any]) -> float:
    return hanoi_referee.grade([dict(message) for message in completion], strict=True, **info).score


def load_environment(disks: str = "4..6", count: int = 100) -> verifiers.Environment:
    def dataset(split: Literal["train", "test"]) -> datasets.Dataset:
        rows = hanoi_referee.tasks(disks, count, split=split)
        return datasets.Dataset.from_list(
            [{"question": row["prompt"], "info": row} for row in rows]
        )

    rubric = verifiers.Rubric(funcs=[hanoi_score])
    return verifiers.SingleTurnEnv(
        dataset=dataset("train"), eval_dataset=dataset("test"), rubric=rubric
    )
