/** Calls about sessions that need no state of their own. */

import type { MessageInitShape } from "@bufbuild/protobuf";

import type {
  CreateSessionRequestSchema,
  Move,
  Puzzle,
  Session,
} from "../generated/hanoi/v1/hanoi_pb";
import { api, newRequestId } from "./api";
import { untilAnswered } from "./retry";

/** Makes a session, and goes to it. */
export async function startGame(
  wanted: MessageInitShape<typeof CreateSessionRequestSchema>,
): Promise<void> {
  const request = { ...wanted, requestId: newRequestId() };
  const { session } = await untilAnswered((options) => api.createSession(request, options));
  location.assign(`/s/${session?.id}`);
}

/** The first message of a history has the session as it was. */
export function fetchSessionAt(sessionId: string, atRevision: bigint): Promise<Session> {
  const request = { sessionId, atRevision, skip: 2n ** 32n };
  return untilAnswered(async (options) => {
    for await (const { session } of api.streamHistory(request, options))
      if (session) return session;
    throw new Error("the history has no session");
  });
}

/** The moves that stand in `session`, at its revision. */
export function fetchHistory({ id, revision }: Session): Promise<Move[]> {
  return untilAnswered(async (options) => {
    const batches: Move[][] = [];
    const request = { sessionId: id, atRevision: revision };
    for await (const { moves } of api.streamHistory(request, options)) batches.push(moves);
    return batches.flat();
  });
}

/** The first of `moves`, from 1, that did not bring the goal nearer. */
export async function fetchFirstDetour(puzzle: Puzzle, moves: Move[]): Promise<number | undefined> {
  const text = moves.map((move) => `${move.fromPeg} -> ${move.toPeg}`).join("\n");
  const request = { puzzle, text, pegBase: 1 };
  const { verdict } = await untilAnswered((options) => api.checkText(request, options));
  return verdict?.firstDetour === undefined ? undefined : Number(verdict.firstDetour);
}
