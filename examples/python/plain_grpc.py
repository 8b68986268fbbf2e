"""Plain gRPC calls to a Hanoi server. docs/api.md says how to run this."""

import os
import uuid

import grpc
from hanoi.v1 import hanoi_pb2 as pb
from hanoi.v1.hanoi_pb2_grpc import HanoiServiceStub

with grpc.insecure_channel(os.environ.get("HANOI_SERVER", "127.0.0.1:50051")) as channel:
    hanoi = HanoiServiceStub(channel)
    session = hanoi.CreateSession(pb.CreateSessionRequest(puzzle=pb.Puzzle(disks=3))).session

    # The request id makes a retry safe.
    request = pb.SubmitMovesRequest(
        session_id=session.id, moves=[pb.Move(from_peg=1, to_peg=3)], request_id=str(uuid.uuid4())
    )
    print(hanoi.SubmitMoves(request).session.remaining, "moves remain")

    batches = hanoi.StreamSolution(pb.StreamSolutionRequest(session_id=session.id))
    print("the solution has", sum(len(batch.moves) for batch in batches))
