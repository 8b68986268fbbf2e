"""Tower of Hanoi tasks, an exact grader, and games, for evaluating and training models."""

from importlib.util import find_spec

from ._games import Game, Move, Solution, solve
from ._grading import grade, reward, strict_reward
from ._remote import Connection, RemoteGame, connect
from ._report import report
from ._tasks import TaskRow, tasks
from ._verdict import Candidate, Judgement, Refusal, Suggestion, Verdict
from .errors import HanoiError, IllegalMoveError, NoMoveError, PuzzleError, ServerError

__all__ = [
    "Candidate",
    "Connection",
    "Game",
    "HanoiError",
    "IllegalMoveError",
    "Judgement",
    "Move",
    "NoMoveError",
    "PuzzleError",
    "Refusal",
    "RemoteGame",
    "ServerError",
    "Solution",
    "Suggestion",
    "TaskRow",
    "Verdict",
    "connect",
    "grade",
    "report",
    "reward",
    "solve",
    "strict_reward",
    "tasks",
]

# `gymnasium.make("hanoi_referee:Hanoi-v0")` imports this package, and expects the name to be known.
if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "Hanoi-v0",
        entry_point="hanoi_referee.environment:HanoiEnv",
        vector_entry_point="hanoi_referee.environment:HanoiVectorEnv",
    )
