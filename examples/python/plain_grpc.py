"""An agent's loop against a Hanoi server. docs/api.md says how to run it."""

import os
import random
import uuid

import grpc
from hanoi.v1 import hanoi_pb2 as pb
from hanoi.v1.hanoi_pb2_grpc import HanoiServiceStub

TIMEOUT = 10.0


def explore(hanoi: HanoiServiceStub, session: pb.Session, steps: int) -> pb.Session:
    """Play random legal moves. A move's reward is how much nearer it brings the goal."""
    policy = random.Random(0)
    for _ in range(steps):
        move = policy.choice(session.legal_moves)
        request = pb.SubmitMovesRequest(
            session_id=session.id, moves=[move], request_id=str(uuid.uuid4())
        )
        after = hanoi.SubmitMoves(request, timeout=TIMEOUT).session
        # Under adjacent rules, test after.HasField("remaining") first: a dead end has none.
        reward = int(session.remaining) - int(after.remaining)
        print(f"disk {move.disk}: {move.from_peg} -> {move.to_peg}, reward {reward:+}")
        session = after
        if session.status == pb.SESSION_STATUS_SOLVED:
            break
    return session


def solution(hanoi: HanoiServiceStub, session: pb.Session) -> list[pb.Move]:
    """The shortest way on from where the session stands."""
    request = pb.StreamSolutionRequest(session_id=session.id)
    batches = hanoi.StreamSolution(request, timeout=TIMEOUT)
    return [move for batch in batches for move in batch.moves]


def grade(hanoi: HanoiServiceStub, reply: str) -> pb.Verdict:
    """Have the final answer in a model's reply found and judged."""
    puzzle = pb.Puzzle(disks=2, allow_reverse=True)
    request = pb.CheckTextRequest(puzzle=puzzle, text=reply, extract=True)
    return hanoi.CheckText(request, timeout=TIMEOUT).verdict


def main() -> None:
    address = os.environ.get("HANOI_SERVER", "127.0.0.1:50051")
    with grpc.insecure_channel(address) as channel:
        hanoi = HanoiServiceStub(channel)
        request = pb.CreateSessionRequest(puzzle=pb.Puzzle(disks=4, scramble=7))
        session = hanoi.CreateSession(request, timeout=TIMEOUT).session
        print(f"start {session.position}, {session.optimal} moves from the goal")

        session = explore(hanoi, session, steps=5)
        moves = solution(hanoi, session)
        print(f"{session.remaining} remain, and the solution has {len(moves)}")

        reply = "Small disk first.\nmoves = [[1, 0, 1], [2, 0, 2], [1, 1, 2]]\nDone!"
        verdict = grade(hanoi, reply)
        print(f"{pb.Outcome.Name(verdict.outcome)} in {verdict.accepted} moves")
        hanoi.DeleteSession(pb.DeleteSessionRequest(session_id=session.id), timeout=TIMEOUT)


if __name__ == "__main__":
    main()
