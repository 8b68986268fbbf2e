import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { useAction } from "../../components/hooks";
import { api } from "../../connection/api";
import { untilAnswered } from "../../connection/retry";
import { type Session, SessionStatus } from "../../generated/hanoi/v1/hanoi_pb";
import * as words from "../../words";

/** The server lists the oldest first, so several pages are fetched to find the latest. */
const PAGES_AT_ONCE = 5;
const ROWS_AT_ONCE = 8;

interface Listed {
  sessions: Session[];
  /** Empty once the last page has come. */
  pageToken: string;
}

async function fetchMore({ sessions, pageToken }: Listed): Promise<Listed> {
  for (let page = 0; page < PAGES_AT_ONCE && (page === 0 || pageToken !== ""); page += 1) {
    const request = { pageSize: 1000, pageToken };
    const reply = await untilAnswered((options) => api.listSessions(request, options));
    [sessions, pageToken] = [sessions.concat(reply.sessions), reply.nextPageToken];
  }
  const changed = ({ updatedAt }: Session): number => (updatedAt ? timestampMs(updatedAt) : 0);
  return { sessions: sessions.sort((one, other) => changed(other) - changed(one)), pageToken };
}

export interface Listing extends Listed {
  trouble: string;
  loadMore: () => void;
}

export function useSessions(): Listing {
  const [listed, setListed] = useState<Listed>({ sessions: [], pageToken: "" });
  const { trouble, run } = useAction();
  const loadMore = (): void => run(() => fetchMore(listed).then(setListed));
  useEffect(loadMore, []);
  return { ...listed, trouble, loadMore };
}

/** Work that is still to be solved comes first. Nobody's set work is shared, so it is all the caller's. */
export function SetWork({ sessions }: { sessions: Session[] }): JSX.Element | null {
  const work = sessions.filter((session) => session.assigned);
  work.sort((one, other) => Number(isSolved(one)) - Number(isSolved(other)));
  if (work.length === 0) return null;
  return (
    <div class="sessions set-work">
      <Group title="Your set work" sessions={work} />
    </div>
  );
}

export function SessionList({
  caller,
  listing,
}: {
  caller: string;
  listing: Listing;
}): JSX.Element {
  const games = listing.sessions.filter((session) => !session.assigned);
  const isOwn = ({ owner }: Session): boolean => caller === "" || owner === caller;
  return (
    <div class="sessions">
      <Group title={caller ? "Your games" : "Games"} sessions={games.filter(isOwn)} />
      <Group title="Shared games" sessions={games.filter((it) => !isOwn(it))} showsOwner />
      {listing.pageToken && (
        <button type="button" onClick={listing.loadMore}>
          Look for newer games
        </button>
      )}
      {listing.trouble && <p class="trouble">{listing.trouble}</p>}
    </div>
  );
}

function isSolved({ status, bestMoves }: Session): boolean {
  return status === SessionStatus.SOLVED || bestMoves !== undefined;
}

function Group(props: {
  title: string;
  sessions: Session[];
  showsOwner?: boolean;
}): JSX.Element | null {
  const [rows, setRows] = useState(ROWS_AT_ONCE);
  if (props.sessions.length === 0) return null;
  return (
    <section class="card">
      <h2>{props.title}</h2>
      <ul>
        {props.sessions.slice(0, rows).map((session) => (
          <Item key={session.id} session={session} showsOwner={props.showsOwner} />
        ))}
      </ul>
      {props.sessions.length > rows && (
        <button type="button" onClick={() => setRows(4 * rows)}>
          Show more
        </button>
      )}
    </section>
  );
}

function Item({ session, showsOwner }: { session: Session; showsOwner?: boolean }): JSX.Element {
  const { id, label, puzzle, owner, moves, bestMoves, assigned } = session;
  return (
    <li>
      <a href={`/s/${id}`}>
        <bdi>{label || words.puzzle(puzzle)}</bdi>
        <small>
          {label && `${words.puzzle(puzzle)} · `}
          {words.counted(bestMoves ?? moves, "move")}
          {showsOwner && owner && <bdi> · {owner}</bdi>}
        </small>
        {isSolved(session) ? (
          <span class="flag">solved</span>
        ) : (
          assigned && <span class="flag to-do">to do</span>
        )}
      </a>
    </li>
  );
}
