"""Print the steps a second of one environment, playing legal moves: environments.py NAME.

Each plays the same shortest solution over and over, and every episode must end solved.
"""

import sys
import time

import gymnasium
import hanoi_referee
import numpy as np

PAIRS = [(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)]
SINGLE_DISKS, VECTOR_DISKS, VECTOR_SIZE = 3, 8, 1024


def actions(disks: int) -> list[int]:
    return [PAIRS.index((move.from_peg, move.to_peg)) for move in hanoi_referee.solve(disks)]


def ours(episodes: int) -> int:
    env = gymnasium.make("hanoi_referee:Hanoi-v0", disks=SINGLE_DISKS)
    solution = actions(SINGLE_DISKS)
    for _ in range(episodes):
        env.reset()
        if not [env.step(action)[2] for action in solution][-1]:
            sys.exit("an episode was not solved")
    return episodes * len(solution)


def textarena(episodes: int) -> int:
    import textarena  # type: ignore[import-not-found, import-untyped, unused-ignore]

    env = textarena.make("TowerOfHanoi-v0-raw")
    letters = " ABC"
    solution = [f"[{letters[m.from_peg]} {letters[m.to_peg]}]" for m in hanoi_referee.solve(3)]
    for _ in range(episodes):
        env.reset(num_players=1)
        for action in solution:
            env.get_observation()
            done, _ = env.step(action)
        if not done or env.close()[0][0] != 1:
            sys.exit("an episode was not solved")
    return episodes * len(solution)


def vector(mode: str, episodes: int) -> tuple[int, float]:
    """The steps and their seconds, without the time to make the environments."""
    envs = gymnasium.make_vec("hanoi_referee:Hanoi-v0", VECTOR_SIZE, mode, disks=VECTOR_DISKS)
    solution = [np.full(VECTOR_SIZE, action) for action in actions(VECTOR_DISKS)]
    started = time.perf_counter()
    for _ in range(episodes):
        envs.reset()
        if not [envs.step(action)[2] for action in solution][-1].all():
            sys.exit("an episode was not solved")
    return episodes * len(solution) * VECTOR_SIZE, time.perf_counter() - started


def main(name: str) -> None:
    if name in ("native", "sync"):
        steps, seconds = vector("vector_entry_point", 20) if name == "native" else vector("sync", 1)
    else:
        play = {"ours": ours, "textarena": textarena}[name]
        play(1)
        started = time.perf_counter()
        steps, seconds = play(5000), time.perf_counter() - started
    print(steps / seconds)


if __name__ == "__main__":
    main(sys.argv[1])
