import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import { Board } from "../../components/Board";
import type { GetResultsResponse, StudentResult } from "../../generated/hanoi/v1/hanoi_pb";
import { parsePosition } from "../../state/position";
import { type Kind, KINDS, type Progress, progressOf } from "./progress";

/** With more students than this, the boards are smaller, so that a class fits on a projector. */
const MOST_LARGE = 15;

export function Grid(props: { reply: GetResultsResponse; hidesNames: boolean }): JSX.Element {
  const { results, optimal, puzzle } = props.reply;
  const students = results.map((result) => ({ result, ...progressOf(result, optimal) }));
  // The order of the roster would give the names away.
  if (props.hidesNames) students.sort((a, b) => (a.result.sessionId < b.result.sessionId ? -1 : 1));
  return (
    <>
      <ul class="tally" aria-label="The class">
        {(Object.keys(KINDS) as Kind[]).map((kind) => (
          <li class={kind}>
            <b>{students.filter((student) => student.kind === kind).length}</b>
            <Status kind={kind} />
          </li>
        ))}
      </ul>
      <ul class={`students ${students.length > MOST_LARGE ? "many" : ""}`} aria-label="Students">
        {students.map((student) => (
          <Student
            key={student.result.sessionId}
            {...student}
            name={props.hidesNames ? "" : student.result.name}
            goal={puzzle?.goal ?? ""}
          />
        ))}
      </ul>
    </>
  );
}

function Status({ kind }: { kind: Kind }): JSX.Element {
  return (
    <span class="status">
      <span aria-hidden="true">{KINDS[kind].sign}</span> {KINDS[kind].name}
    </span>
  );
}

/** It is drawn again only when what it shows has changed, since there may be hundreds. */
function Student(
  props: Progress & { result: StudentResult; name: string; goal: string },
): JSX.Element {
  const { result, kind, detail, name, goal } = props;
  const { sessionId, position, revision, countedRevision } = result;
  const href = `/s/${sessionId}${countedRevision < revision ? `?revision=${countedRevision}` : ""}`;
  return useMemo(
    () => (
      <li class={kind}>
        <a href={href}>
          {name && <bdi title={name}>{name}</bdi>}
          <Board stacks={parsePosition(position)} goal={parsePosition(goal)} isSmall />
          <Status kind={kind} />
          <small>{detail}</small>
        </a>
      </li>
    ),
    [href, kind, detail, name, position, goal],
  );
}
