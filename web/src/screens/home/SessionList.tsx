import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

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

export function SessionList({ caller }: { caller: string }): JSX.Element {
  const [listed, setListed] = useState<Listed>({ sessions: [], pageToken: "" });
  const [trouble, setTrouble] = useState("");
  const load = (): void => {
    fetchMore(listed).then(setListed, (error) => setTrouble(words.failure(error)));
  };
  useEffect(load, []);
  const isOwn = ({ owner }: Session): boolean => caller === "" || owner === caller;
  return (
    <div class="sessions">
      <Group title={caller ? "Your games" : "Games"} sessions={listed.sessions.filter(isOwn)} />
      <Group
        title="Shared games"
        sessions={listed.sessions.filter((it) => !isOwn(it))}
        showsOwner
      />
      {listed.pageToken && (
        <button type="button" onClick={load}>
          Look for newer games
        </button>
      )}
      {trouble && <p class="trouble">{trouble}</p>}
    </div>
  );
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
        {props.sessions.slice(0, rows).map(({ id, label, puzzle, owner, moves, status }) => (
          <li key={id}>
            <a href={`/s/${id}`}>
              <bdi>{label || words.puzzle(puzzle)}</bdi>
              <small>
                {label && `${words.puzzle(puzzle)} · `}
                {words.counted(moves, "move")}
                {props.showsOwner && owner && <bdi> · {owner}</bdi>}
              </small>
              {status === SessionStatus.SOLVED && <span class="flag">solved</span>}
            </a>
          </li>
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
