"""Inspect AI tasks: ``hanoi_referee/hanoi``, and ``hanoi_referee/hanoi_play`` with a tool."""

from typing import Any, Literal

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver
from inspect_ai.tool import Tool, ToolDef, ToolError

from . import _native
from ._games import Game
from ._grading import grade
from ._settings import encode
from ._tasks import Range, TaskRow, tasks
from ._verdict import Verdict

PLAY_INSTRUCTIONS = (
    "Play with the `move` tool, one move in each call, until you reach the goal. "
    "Use as few moves as you can. A refused move changes nothing."
)
METRICS: dict[str, Any] = {"solved": [mean(), stderr()], "score": [mean(), stderr()]}
PLAY_METRICS = METRICS | {
    name: [mean(), stderr()] for name in ("refused", "solved_without_refusal")
}


def _puzzle(row: TaskRow) -> dict[str, Any]:
    return {key: row[key] for key in ("disks", "pegs", "rules", "start", "goal", "allow_reverse")}


def _sample(row: TaskRow, prompt: str) -> Sample:
    metadata = {**_puzzle(row), "optimal": row["optimal"]}
    return Sample(input=prompt, target=row["answer"] or "", id=row["id"], metadata=metadata)


def _score(verdict: Verdict, **more: int) -> Score:
    trouble = verdict.error or (verdict.refusal.message if verdict.refusal else None)
    return Score(
        value={"solved": int(verdict.outcome == "solved"), "score": verdict.score, **more},
        answer=verdict.outcome,
        explanation=trouble or f"{verdict.accepted} moves; the fewest is {verdict.optimal}",
        metadata={**verdict.to_dict(), **more},
    )


@scorer(metrics=METRICS)
def hanoi_scorer() -> Scorer:
    """Judge the final answer of the reply against the puzzle in the sample's metadata."""

    async def score(state: TaskState, target: Target) -> Score:
        return _score(grade(state.output.completion, **state.metadata))

    return score


@task
def hanoi(
    disks: Range = "3..6",
    count: int | None = None,
    seed: int = 0,
    distance: Range | None = None,
    split: Literal["train", "test"] | None = None,
    rules: str = "classic",
    pegs: int = 3,
    from_peg: str | None = None,
    to_peg: str | None = None,
    allow_reverse: bool = False,
) -> Task:
    """The model writes out a whole solution. The arguments are those of `tasks`."""
    puzzle: dict[str, Any] = dict(
        rules=rules, pegs=pegs, from_peg=from_peg, to_peg=to_peg, allow_reverse=allow_reverse
    )
    rows = tasks(disks, count, seed, distance=distance, split=split, **puzzle)
    return Task(
        [_sample(row, row["prompt"]) for row in rows], solver=generate(), scorer=hanoi_scorer()
    )


def _move_tool(game: Game, state: TaskState) -> Tool:
    """The tool plays in `game`, and keeps its record in the sample's store."""

    async def move(from_peg: str, to_peg: str) -> str:
        """Move the top disk of one peg to another peg.

        Args:
            from_peg: The letter of the peg to take the disk from.
            to_peg: The letter of the peg to put it on.
        """
        try:
            played = game.move(from_peg, to_peg)
        except ValueError as error:
            state.store.set("refused", state.store.get("refused", 0) + 1)
            raise ToolError(f"Refused: {error}.") from error
        state.store.set("moves", [*state.store.get("moves", []), str(played)])
        stacks = enumerate(game.position.split("/"))
        rows = [f"Peg {chr(ord('A') + peg)}: [{disks.replace(',', ', ')}]" for peg, disks in stacks]
        return "\n".join(["Solved." if game.solved else "Done.", *rows])

    return ToolDef(move, parallel=False).as_tool()


@solver
def play(turns_per_move: int) -> Solver:
    """Let the model call `move` until it solves the puzzle, stops calling, or runs out of turns."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        game = Game(**{key: value for key, value in state.metadata.items() if key != "optimal"})
        state.tools = [_move_tool(game, state)]
        for _ in range(turns_per_move * int(state.metadata["optimal"]) + 10):
            state = await generate(state, tool_calls="single")
            if game.solved or isinstance(state.messages[-1], ChatMessageAssistant):
                break
        return state

    return solve


@scorer(metrics=PLAY_METRICS)
def hanoi_play_scorer() -> Scorer:
    """Judge the moves that the tool accepted, and count those that it refused."""

    async def score(state: TaskState, target: Target) -> Score:
        verdict = grade("\n".join(state.store.get("moves", [])), extract=False, **state.metadata)
        refused = state.store.get("refused", 0)
        is_clean = verdict.outcome == "solved" and refused == 0
        return _score(verdict, refused=refused, solved_without_refusal=int(is_clean))

    return score


@task
def hanoi_play(
    disks: Range = "3..4",
    count: int | None = None,
    seed: int = 0,
    distance: Range | None = None,
    split: Literal["train", "test"] | None = None,
    rules: str = "classic",
    pegs: int = 3,
    from_peg: str | None = None,
    to_peg: str | None = None,
    allow_reverse: bool = False,
    turns_per_move: int = 3,
) -> Task:
    """The model plays through a tool, for 10 turns and `turns_per_move` for each needed move."""
    puzzle: dict[str, Any] = dict(
        rules=rules, pegs=pegs, from_peg=from_peg, to_peg=to_peg, allow_reverse=allow_reverse
    )
    samples = [
        _sample(row, f"{_native.statement(encode(_puzzle(row)))}\n\n{PLAY_INSTRUCTIONS}")
        for row in tasks(disks, count, seed, distance=distance, split=split, **puzzle)
    ]
    return Task(samples, solver=play(turns_per_move), scorer=hanoi_play_scorer())
