/** Every revision of a session, in order, across lost connections. */

import { type Session, type SessionEvent, WatchEnd } from "../generated/hanoi/v1/hanoi_pb";
import { api } from "./api";
import { isWorthARetry } from "./errors";
import { backOff } from "./retry";
import { status } from "./status";

/** A dead connection looks like a quiet one, so a quiet stream is opened anew after this long. */
const QUIET_MS = 25_000;
/** The first message of a watch comes at once. */
const OPENING_MS = 8_000;

/** Hands on the revisions after that of `seen`, and says how the session ended. */
export async function watch(
  seen: Session,
  take: (events: SessionEvent[]) => void,
): Promise<WatchEnd> {
  for (let failures = 0; ;) {
    // A browser has only six connections to a host, so a hidden tab gives up its own.
    while (document.hidden) await visibilityChange();
    const stop = new AbortController();
    let isOpen = false;
    const abort = (): void => stop.abort();
    let timer = setTimeout(abort, OPENING_MS);
    document.addEventListener("visibilitychange", abort, { signal: stop.signal });
    addEventListener("online", abort, { signal: stop.signal });
    try {
      const { id: sessionId, revision: afterRevision, updatedAt: afterUpdatedAt } = seen;
      const request = { sessionId, afterRevision, afterUpdatedAt, resuming: true };
      for await (const { events, end } of api.watchSession(request, { signal: stop.signal })) {
        [isOpen, failures] = [true, 0];
        status.succeeded();
        clearTimeout(timer);
        timer = setTimeout(abort, QUIET_MS);
        seen = events.at(-1)?.session ?? seen;
        take(events);
        if (end !== WatchEnd.UNSPECIFIED) return end;
      }
    } catch (error) {
      if (stop.signal.aborted && (isOpen || document.hidden)) continue;
      status.failed(error);
      if (!isWorthARetry(error)) throw error;
    } finally {
      clearTimeout(timer);
      stop.abort();
    }
    await backOff(failures++);
  }
}

function visibilityChange(): Promise<unknown> {
  return new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
}
