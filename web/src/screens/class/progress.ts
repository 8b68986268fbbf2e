/** How a student is getting on, for a teacher who glances at the screen. */

import { SessionStatus, type StudentResult, WorkStatus } from "../../generated/hanoi/v1/hanoi_pb";
import * as words from "../../words";

/** A student counts as stuck after this long with no move, or this many times the fewest moves. */
const STUCK_SECONDS = 60;
const STUCK_FACTOR = 3n;

export type Kind = "waiting" | "playing" | "stuck" | "solved";

/** Each has a sign beside its colour. */
export const KINDS: Record<Kind, { sign: string; name: string }> = {
  waiting: { sign: "○", name: "Not started" },
  playing: { sign: "▸", name: "Playing" },
  stuck: { sign: "!", name: "Stuck" },
  solved: { sign: "✓", name: "Solved" },
};

export interface Progress {
  kind: Kind;
  detail: string;
}

export function progressOf(result: StudentResult, optimal: string | undefined): Progress {
  const moves = words.counted(result.moves, "move");
  if (result.status === WorkStatus.NOT_STARTED) return { kind: "waiting", detail: "" };
  if (result.status === WorkStatus.SOLVED) {
    const help = result.stats?.solutions ? ", used the solver" : "";
    const again = result.revision > result.countedRevision ? ", and tried again" : "";
    return { kind: "solved", detail: moves + (help || again) };
  }
  const idleSeconds = Number(result.idleSeconds);
  const stuck = (detail: string): Progress => ({ kind: "stuck", detail });
  if (result.sessionStatus === SessionStatus.DEAD_END) return stuck("At a dead end");
  if (idleSeconds >= STUCK_SECONDS) {
    if (result.revision === 0n) return stuck("No move yet");
    const time = idleSeconds < 120 ? "a minute" : words.duration(idleSeconds);
    return stuck(`No move for ${time}`);
  }
  const isLost = optimal !== undefined && result.moves > STUCK_FACTOR * BigInt(optimal);
  return isLost ? stuck(`${moves} so far`) : { kind: "playing", detail: moves };
}
