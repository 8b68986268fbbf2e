"""A reward function for verl. Run this file to write train.parquet and test.parquet, and train with

reward.custom_reward_function.path=verl_reward.py reward.custom_reward_function.name=compute_score
"""

import json
from typing import Any

import datasets
import hanoi_referee


def compute_score(solution_str: str, ground_truth: str, **others: Any) -> float:
    return hanoi_referee.grade(solution_str, strict=True, **json.loads(ground_truth)).score


if __name__ == "__main__":
    for split in ("train", "test"):
        rows = [
            {
                "data_source": "hanoi",
                "prompt": row["prompt"],
                "reward_model": {"style": "rule", "ground_truth": json.dumps(row)},
            }
            for row in hanoi_referee.tasks(disks=(4, 6), count=200, split=split, chat=True)
        ]
        datasets.Dataset.from_list(rows).to_parquet(f"{split}.parquet")
