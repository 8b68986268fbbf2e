/** What the server has said, in a player's words. */

import { isWorthARetry, messageOf, reasonOf } from "./connection/errors";
import {
  Certainty,
  ErrorReason,
  type Move,
  type Puzzle,
  type Refusal,
  RefusalReason,
  Rules,
  type Session,
  type SessionEvent,
  SessionStatus,
} from "./generated/hanoi/v1/hanoi_pb";

export const DELETED = "This game has been deleted.";
export const SOLVING = "The solver is playing.";

const BROKEN_RULES: Partial<Record<RefusalReason, string>> = {
  [RefusalReason.ALREADY_SOLVED]: "This game is solved already.",
  [RefusalReason.EMPTY_PEG]: "There is no disk to take from that peg.",
  [RefusalReason.ROUTE_FORBIDDEN]: "These rules have no step between those pegs in that direction.",
  [RefusalReason.LARGER_ON_SMALLER]: "A larger disk cannot go on a smaller one.",
  [RefusalReason.REVERSES_LAST_MOVE]: "A disk cannot go straight back. Use Undo for that.",
};

/** Counts come as decimal strings or bigints, and stay exact. */
export function number(count: string | number | bigint): string {
  return BigInt(count).toLocaleString("en");
}

export function counted(count: string | number | bigint, noun: string): string {
  return `${number(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function failure(error: unknown): string {
  return sentence(messageOf(error));
}

export function distance(count: string | undefined, certainty: Certainty): string {
  if (count === undefined) return certainty === Certainty.EXACT ? "no way" : "not known";
  return number(count) + (certainty === Certainty.PRESUMED ? "*" : "");
}

export function peg(index: number): string {
  return "ABCDEFGH"[index - 1] ?? String(index);
}

export function move({ disk, fromPeg, toPeg }: Move): string {
  return `${disk === 0 ? "a disk" : `disk ${disk}`} from ${peg(fromPeg)} to ${peg(toPeg)}`;
}

export function puzzle({ disks = 0, pegs = 3, rules }: Partial<Puzzle> = {}): string {
  const variant = rules && rules !== Rules.CLASSIC ? `, ${Rules[rules].toLowerCase()}` : "";
  return counted(disks, "disk") + (pegs === 3 ? "" : ` on ${pegs} pegs`) + variant;
}

export function stack(disks: number[]): string {
  if (disks.length <= 1) return disks.length === 0 ? "empty" : `disk ${disks[0]}`;
  if (disks.length > 12) return `${disks.length} disks, with disk ${disks.at(-1)} on top`;
  return `disks ${disks.join(", ")} from the bottom up`;
}

export function picked(index: number, disk?: number): string {
  return `Picked ${disk === undefined ? "" : `disk ${disk} from `}peg ${peg(index)}. Where to?`;
}

export function emptyPeg(index: number): string {
  return `Peg ${peg(index)} has no disk to pick.`;
}

export function refusal({ reason, message }: Refusal): string {
  return BROKEN_RULES[reason] ?? sentence(message);
}

export function dropped(count: number): string {
  return count === 0 ? "" : " What you did after it was dropped too.";
}

export function failedWrite(error: unknown): string {
  if (reasonOf(error) === ErrorReason.STALE_REVISION) {
    return "Someone else moved first, so your move was not played.";
  }
  if (reasonOf(error) === ErrorReason.SESSION_NOT_FOUND) return DELETED;
  return isWorthARetry(error)
    ? "The server was away too long. Look at the board to see whether your move was played."
    : failure(error);
}

export function ownWrite(session: Session, write: { count?: number; undone?: string }): string {
  if (write.undone) return write.undone === "all" ? "Restarted." : "Took back a move.";
  const last = write.count === 1 ? session.lastMove : undefined;
  return last ? `Moved ${move(last)}.` : `Played ${counted(write.count ?? 0, "move")}.`;
}

export function event({ by, played, undone }: SessionEvent): string {
  const [only] = played;
  const who = by === "" ? "Someone" : by;
  if (undone > 0n) return `${who} took back ${counted(undone, "move")}.`;
  if (only && played.length === 1) return `${who} moved ${move(only)}.`;
  return `${who} played ${counted(played.length, "move")}.`;
}

export function ending({ status, moves }: Session): string {
  if (status === SessionStatus.DEAD_END) return " No way leads on from here: undo a move.";
  return status === SessionStatus.SOLVED ? ` Solved in ${counted(moves, "move")}.` : "";
}

export function setWork({ bestMoves }: Session): string {
  return bestMoves === undefined ? "Set work" : `Set work, best ${counted(bestMoves, "move")}`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return counted(Math.floor(seconds), "second");
  if (seconds < 90 * 60) return counted(Math.round(seconds / 60), "minute");
  if (seconds < 36 * 3600) return counted(Math.round(seconds / 3600), "hour");
  return counted(Math.round(seconds / 86_400), "day");
}
